// Known mistakes in seeding the generator and in using its draws. Each has one or more `Variant`s, which are the
// simulator with that mistake built in.
import type { SimulateRequest } from "../../port/request.ts";
import type { Variant } from "../judge/variant.ts";
import { type ModelCause, modelCause } from "./cause.ts";

/** Go reduces every seed modulo 2^31 - 1. */
const MODULUS = 2n ** 31n - 1n;
const withSeed = (change: (seed: bigint) => bigint): Variant => ({
  input: (run) => ({ ...run, seed: change(BigInt(run.seed)) % MODULUS }),
});

/** Counts how many attempts are lost before one gets through. */
function countLosses(isLost: (retries: number) => boolean): number {
  let retries = 0;
  while (isLost(retries)) retries++;
  return retries;
}

const drawJitter = (draw: () => number, run: SimulateRequest): number => (run.jitterMs > 0 ? draw() : 0);

/**
 * Returns a variant that takes its draws in the reference's order, but decides by `isLost` whether an attempt is lost.
 */
const withLossTest = (isLost: (draw: () => number, lossRate: number, retries: number) => boolean): Variant => ({
  takeDraws: (draw, run) => [countLosses((retries) => isLost(draw, run.lossRate, retries)), drawJitter(draw, run)],
});

/**
 * Returns a variant in which every attempt, lost or not, has a jitter draw. `attempt` returns [loss draw, jitter draw].
 */
const jitterPerAttempt = (attempt: (draw: () => number, run: SimulateRequest) => number[]): Variant => ({
  takeDraws: (draw, run) => {
    for (let retries = 0; ; retries++) {
      const [lossDraw, jitterDraw] = attempt(draw, run);
      if (lossDraw >= run.lossRate) return [retries, jitterDraw];
    }
  },
});

/** Mistakes that change a run's delays but not their distribution, so that the port is `equivalent`. */
export const EQUIVALENT_CAUSES: readonly ModelCause[] = [
  modelCause(
    "seed-32-bits",
    "cuts the seed to 32 bits or fewer. The reference keeps all 64 until it is reduced.",
    withSeed((seed) => BigInt.asIntN(32, seed)),
    withSeed((seed) => BigInt.asUintN(32, seed)),
    withSeed((seed) => BigInt.asUintN(31, seed)),
  ),
  modelCause(
    "seed-sign",
    "drops the sign of a negative seed, or reads it as unsigned.",
    withSeed((seed) => (seed < 0n ? -seed : seed)),
    withSeed((seed) => BigInt.asUintN(64, seed)),
  ),
  modelCause(
    "seed-as-float",
    "reads the seed as a float, which loses bits above 2^53. The reference reads it as a 64-bit integer.",
    withSeed((seed) => BigInt(Number(seed))),
  ),
  modelCause("jitter-always-drawn", "takes a jitter draw even where there is no jitter.", {
    takeDraws: (draw, run) => [countLosses(() => draw() < run.lossRate), draw()],
  }),
  modelCause("jitter-drawn-first", "draws the jitter before it draws for loss.", {
    takeDraws: (draw, run) => {
      const first = drawJitter(draw, run);
      return [countLosses(() => draw() < run.lossRate), first];
    },
  }),
  modelCause(
    "jitter-each-attempt",
    "draws jitter for lost attempts too.",
    jitterPerAttempt((draw, run) => [draw(), drawJitter(draw, run)]),
    jitterPerAttempt((draw, run) => [drawJitter(draw, run), draw()].reverse()),
  ),
  modelCause(
    "loss-draw-skipped",
    "takes no draw for loss where the loss rate is 0.",
    withLossTest((draw, rate) => rate > 0 && draw() < rate),
  ),
  modelCause(
    "loss-mirrored",
    "loses the highest draws. The reference loses those below the loss rate.",
    withLossTest((draw, rate) => draw() >= 1 - rate),
  ),
];

/** The retry limits to try: 1 to 20, and round numbers with their off-by-one neighbours. */
const RETRY_LIMITS = [
  ...Array.from({ length: 20 }, (_, i) => i + 1),
  ...[25, 30, 32, 50, 64, 100, 128, 200, 256, 500, 1000, 1024, 10_000].flatMap((n) => [n - 1, n, n + 1]),
];

const LOSS_CAUSES: readonly ModelCause[] = [
  modelCause(
    "loss-tie",
    "loses an attempt whose draw equals the loss rate. The reference delivers it: the test is draw >= lossRate.",
    withLossTest((draw, rate) => draw() <= rate),
  ),
  modelCause(
    "loss-inverted",
    "delivers an attempt whose draw is below the loss rate. The reference loses it.",
    withLossTest((draw, rate) => draw() >= rate),
  ),
  modelCause("loss-as-percent", "reads the loss rate as a percentage. It is a fraction: 0.05 means 5%.", {
    input: (run) => ({ ...run, lossRate: run.lossRate / 100 }),
  }),
  modelCause(
    "retry-limit",
    "stops retransmitting at a limit. The reference tries until an attempt gets through.",
    ...RETRY_LIMITS.flatMap((limit) => [
      withLossTest((draw, rate, retries) => retries < limit && draw() < rate),
      withLossTest((draw, rate, retries) => draw() < rate && retries < limit),
    ]),
  ),
];

const REUSED_DRAW_CAUSE = modelCause(
  "jitter-reuses-draw",
  "scales jitter by the draw that got the message through. The reference takes a new one.",
  jitterPerAttempt((draw) => Array(2).fill(draw())),
);

/** Mistakes that change the distribution of the delays, or the outcome of a tie, so that the port is `wrong`. */
export const WRONG_DRAW_CAUSES: readonly ModelCause[] = [
  ...LOSS_CAUSES.map((cause): ModelCause => ({ ...cause, part: "retransmission" })),
  { ...REUSED_DRAW_CAUSE, part: "jitter" },
];
