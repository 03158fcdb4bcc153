// Computes a run's trace, which is each message's loss count and jitter draw, from a known list of random draws: Go's,
// or the port's own answer to `random`.
import { type Draws, goDraws, listedDraws, OutOfDraws } from "../../model/draws.ts";
import { goRandom } from "../../model/go-random.ts";
import { type Trace, traceOn } from "../../model/trace.ts";
import type { Ask } from "../../port/connection.ts";
import type { RandomRequest, Request, SimulateRequest } from "../../port/request.ts";
import type { Failure } from "./failure.ts";
import type { KnownTrace } from "./prediction.ts";
import type { Variant } from "./variant.ts";

/** The tolerance for one draw. Go rounds 63 random bits to a float, and a right port may truncate them instead. */
export const DRAW_TOLERANCE = 2 ** -52;

/**
 * Returns how many draws to ask `random` for: five standard deviations more than the run needs on average. If they
 * still run out, the caller infers the trace from a second run instead.
 */
export function drawsNeeded({ count, lossRate }: SimulateRequest): number {
  return Math.ceil((count + 5 * Math.sqrt(count * lossRate) + 4) / (1 - lossRate)) + count;
}

/** Computes the trace of a faulty simulator that consumes its draws by `take`. `next` returns the next draw. */
function traceBy(take: NonNullable<Variant["takeDraws"]>, next: () => number | undefined, run: SimulateRequest): Trace {
  // `take` may lose a message forever, so limit the number of draws.
  let drawsLeft = 20 * drawsNeeded(run);
  const draw = (): number => {
    const value = next();
    if (value === undefined || drawsLeft-- === 0) throw new OutOfDraws();
    return value;
  };
  const trace = { retries: new Float64Array(run.count), jitters: new Float64Array(run.count) };
  for (let i = 0; i < run.count; i++) [trace.retries[i], trace.jitters[i]] = take(draw, run);
  return trace;
}

export function traceFromGo(run: SimulateRequest, { takeDraws }: Variant): KnownTrace {
  const known = { source: "go" as const, error: () => DRAW_TOLERANCE, evidence: [] };
  const draws = (): Draws => goDraws(run.seed);
  if (!takeDraws) return { ...known, draws, trace: traceOn(draws, run) };
  const generator = goRandom(run.seed);
  return { ...known, trace: traceBy(takeDraws, () => generator.float64(), run) };
}

/**
 * Returns a failure if a draw is outside [0, 1]. The message asks for [0, 1), as the protocol does, but exactly 1 is
 * tolerated: C's rand() / RAND_MAX gives it now and then, and it does no harm.
 */
export function checkDrawRange(request: RandomRequest, actual: Float64Array): Failure | undefined {
  const index = actual.findIndex((draw) => !(draw >= 0 && draw <= 1));
  if (index < 0) return undefined;
  const message = `Draw ${index} is outside [0, 1).`;
  return { kind: "violation", verdict: "wrong", part: "generator", message, requests: [request], index, actual };
}

export async function traceFromRandom(ask: Ask, run: SimulateRequest, { takeDraws }: Variant): Promise<KnownTrace> {
  const request: Request = { name: "random", seed: run.seed, count: drawsNeeded(run) };
  const list = await ask(request);
  const known = { source: "reported" as const, error: () => DRAW_TOLERANCE, evidence: [request] };
  const failure = checkDrawRange(request, list);
  if (failure) return { ...traceFromGo(run, {}), ...known, failure };
  // On a draw of 1, holcheck's simulator draws again, as Go does, but the port need not. So give up on this list.
  if (list.includes(1)) throw new OutOfDraws();
  const draws = (): Draws => listedDraws(list);
  if (!takeDraws) return { ...known, draws, trace: traceOn(draws, run) };
  let used = 0;
  return { ...known, trace: traceBy(takeDraws, () => list[used++], run) };
}
