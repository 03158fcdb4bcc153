// What a port should answer to `simulate`, given where its draws come from.
import { inOrder } from "../../laws/delivery.ts";
import { alone } from "../../laws/law.ts";
import { largest, mostRetries, roundingBound } from "../../laws/tolerance.ts";
import { type Draws, goDraws, listedDraws, OutOfDraws } from "../../model/draws.ts";
import { goRandom } from "../../model/go-random.ts";
import { simulateOn } from "../../model/simulate.ts";
import { type Trace, traceOn } from "../../model/trace.ts";
import type { Ask } from "../../port/connection.ts";
import type { Request, SimulateRequest } from "../../port/request.ts";
import type { Flaw } from "./flaw.ts";
import { ownDelay, type Variant } from "./variant.ts";

/**
 * - `go`: Go's generator.
 * - `replay`: the port's answer to `random`.
 * - `inferred`: read off the port's own delays, in a run with the same seed and loss where nothing blocks.
 */
export type Source = "go" | "replay" | "inferred";

export interface Prediction {
  readonly delays: Float64Array;
  readonly unblocked: Float64Array;
  readonly trace: Trace;
  /** How far rounding may move delay `i`. */
  readonly bound: (i: number) => number;
  /** Set where the draws themselves are known. */
  readonly draws?: () => Draws;
  /** What the port was asked for its draws. */
  readonly evidence: Request[];
  /** Set where that answer was itself impossible. */
  readonly flaw?: Flaw;
}

interface Chance {
  readonly trace: Trace;
  /** How far jitter draw `i` may be from the one that the port used. */
  readonly error: (i: number) => number;
  /** Set where the simulator loop can take the draws as they are. */
  readonly draws?: () => Draws;
  readonly evidence: Request[];
  readonly flaw?: Flaw;
}

/** A port may turn Go's 63 bits into a draw by cutting, where Go rounds. */
export const DRAW_ERROR = 2 ** -52;

/** Powers of two, on which the usual wrong timeouts and trips give impossible delays. */
export const CALIBRATED = { rttMs: 512, rtoFactor: 3, jitterMs: 128 };

/** Five standard deviations more than a run takes on average. Where that is too few, the case goes unjudged. */
function drawsNeeded({ count, lossRate }: SimulateRequest): number {
  return Math.ceil((count + 5 * Math.sqrt(count * lossRate) + 4) / (1 - lossRate)) + count;
}

function traceBy(trip: NonNullable<Variant["trip"]>, next: () => number | undefined, run: SimulateRequest): Trace {
  // A variant may never get a message through.
  let left = 20 * drawsNeeded(run);
  const draw = (): number => {
    const value = next();
    if (value === undefined || left-- === 0) throw new OutOfDraws();
    return value;
  };
  const trace = { retries: new Float64Array(run.count), jitters: new Float64Array(run.count) };
  for (let i = 0; i < run.count; i++) [trace.retries[i], trace.jitters[i]] = trip(draw, run);
  return trace;
}

function fromGo(run: SimulateRequest, { trip }: Variant): Chance {
  const known = { error: () => DRAW_ERROR, evidence: [] };
  const draws = (): Draws => goDraws(run.seed);
  if (!trip) return { ...known, draws, trace: traceOn(draws, run) };
  const generator = goRandom(run.seed);
  return { ...known, trace: traceBy(trip, () => generator.float64(), run) };
}

async function replayed(ask: Ask, run: SimulateRequest, { trip }: Variant): Promise<Chance> {
  const request: Request = { name: "random", seed: run.seed, count: drawsNeeded(run) };
  const list = await ask(request);
  if (!list.every((draw) => draw >= 0 && draw < 1)) throw new OutOfDraws();
  const known = { error: () => DRAW_ERROR, evidence: [request] };
  const draws = (): Draws => listedDraws(list);
  if (!trip) return { ...known, draws, trace: traceOn(draws, run) };
  let used = 0;
  return { ...known, trace: traceBy(trip, () => list[used++], run) };
}

async function inferred(ask: Ask, run: SimulateRequest, variant: Variant): Promise<Chance> {
  // Messages stand far enough apart that even a port that ignores the streams hardly blocks.
  const intervalMs = 2 ** Math.ceil(Math.log2(16_000 / (1 - run.lossRate)));
  const request = alone({ ...run, ...CALIBRATED, intervalMs, jitterMs: run.jitterMs > 0 ? CALIBRATED.jitterMs : 0 });
  const seen = await ask(request);
  const changed = variant.input?.(request) ?? request;
  const delay = (retries: number, draw: number): number => ownDelay(variant, changed, retries, draw);
  const timeout = delay(1, 0) - delay(0, 0);
  const jitter = delay(0, 1) - delay(0, 0);

  // Rounding may put a delay just below its timeout. A thousandth is far above that, and far below the gap.
  const retries = seen.map((time) => (run.lossRate > 0 ? Math.floor((time - delay(0, 0)) / timeout + 1e-3) : 0));
  const rest = seen.map((time, i) => time - delay(Math.max(retries[i], 0), 0));
  const bound = roundingBound(request, new Float64Array(run.count).fill(largest(seen)), largest(retries));
  const most = mostRetries(run.lossRate);
  const index = rest.findIndex((time, i) => !(time >= -bound(i) && time <= jitter + bound(i) && retries[i] <= most));
  const message =
    retries[index] > most
      ? `Message ${index} takes as long as ${retries[index]} timeouts, which chance cannot explain. In the reference every timeout is as long as the first.`
      : `Message ${index} has a stream to itself, so it should take the one-way time of ${request.rttMs / 2}, ` +
        `${run.lossRate > 0 ? `a whole number of timeouts of ${request.rttMs * request.rtoFactor}` : "no timeout"} and at most ${request.jitterMs} of jitter.`;
  return {
    trace: { retries, jitters: rest.map((time) => (jitter > 0 ? time / jitter : 0)) },
    error: (i) => (2 * bound(i)) / CALIBRATED.jitterMs,
    evidence: [request],
    flaw:
      index < 0 ? undefined : { verdict: "wrong", stage: "arrival", message, requests: [request], index, actual: seen },
  };
}

function predictOn(chance: Chance, run: SimulateRequest, variant: Variant): Prediction {
  const { trace, error, evidence, flaw } = chance;
  const draws = variant.oneWay || variant.wait || variant.jitter ? undefined : chance.draws;
  const unblocked = draws
    ? simulateOn(draws(), run, run.count)
    : trace.retries.map((k, i) => ownDelay(variant, run, k, trace.jitters[i]));
  const delays =
    draws && !variant.deliver ? simulateOn(draws(), run, run.streams) : (variant.deliver ?? inOrder)(unblocked, run);
  const rounding = roundingBound(run, delays, largest(trace.retries));
  // Off the loop, the prediction rounds in its own way too.
  const sides = draws && !variant.deliver ? 1 : 2;
  const bound = (i: number): number => sides * rounding(i) + Math.max(run.jitterMs, 0) * error(i);
  return { delays, unblocked, trace, bound, draws, evidence, flaw };
}

export function usesDraws(run: SimulateRequest): boolean {
  return run.count > 0 && (run.lossRate > 0 || run.jitterMs > 0);
}

/** Gives nothing where the port's draws are too few, or are not draws. */
export async function predict(
  ask: Ask,
  run: SimulateRequest,
  source: Source,
  variant: Variant = {},
): Promise<Prediction | undefined> {
  const changed = variant.input?.(run) ?? run;
  try {
    if (source === "go" || !usesDraws(run)) return predictOn(fromGo(changed, variant), changed, variant);
    const chance =
      source === "replay" ? replayed(ask, { ...changed, seed: run.seed }, variant) : inferred(ask, run, variant);
    return predictOn(await chance, changed, variant);
  } catch (error) {
    if (error instanceof OutOfDraws) return undefined;
    throw error;
  }
}
