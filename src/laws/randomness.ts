// Losses and jitter, read off the delays and tested one by one. Sharper than the distribution as a whole.

import { rtoOf } from "../model/config.ts";
import type { Implementation } from "../model/functions.ts";
import type { Trace } from "../model/trace.ts";
import { BLUR, fitsDistribution } from "./distribution.ts";
import { alone, type Breach, delaysOf, type LawResult, type Run } from "./law.ts";
import { believable, percent } from "./significance.ts";

/** Many sound generators start badly from a small seed. So the first messages are tested apart, over many seeds. */
export const WARM_UP = 16;
/** The step between the draws of a 15-bit generator, the coarsest in use, and the chance that two of them are equal. */
const COARSEST_STEP = 2 ** -15;

/** Something that happens to a message with a known chance. `flags` has a 1 where it did. */
interface Event {
  readonly name: string;
  readonly chance: number;
  readonly flags: Uint8Array;
}

export interface Count {
  readonly what: string;
  readonly hits: number;
  readonly trials: number;
  readonly chance: number;
}

const timesOrMore = (times: number): string => `${times === 1 ? "once" : `${times} times`} or more`;

function event(name: string, chance: number, values: Float64Array, from: number, to: number): Event {
  const flags = new Uint8Array(values.length);
  for (let i = 0; i < values.length; i++) flags[i] = +(values[i] >= from) & +(values[i] < to);
  return { name, chance, flags };
}

/** Counts pairs `lag` apart. No message is in two pairs, so the pairs are independent. */
function together(first: Event, second: Event, lag: number): Count {
  let hits = 0;
  let trials = 0;
  for (let i = 0; i + lag < first.flags.length; i += lag + 1, trials++) hits += first.flags[i] & second.flags[i + lag];
  const partner = lag === 0 ? "and" : `while the message ${lag} later is`;
  const what = first === second && lag === 0 ? first.name : `${first.name} ${partner} ${second.name}`;
  return {
    what: `messages are ${what}`,
    hits,
    trials,
    chance: first.chance * (lag === 0 && first === second ? 1 : second.chance),
  };
}

/** Every count that is tested. */
export function counts({ lossRate, jitterMs }: Run, { retries, jitters }: Trace): Count[] {
  const lost = (times: number): Event =>
    event(`lost ${timesOrMore(times)}`, lossRate ** times, retries, times, Infinity);
  const low = (share: number): Event =>
    event(`in the lowest ${percent(share)} of the jitter`, share, jitters, -1, share);
  const high = (share: number): Event =>
    event(`in the top ${percent(share)} of the jitter`, share, jitters, 1 - share, 2);
  // The fewest losses that at most 2^-halvings of the messages reach.
  const depth = (halvings: number): number => Math.max(Math.ceil(-halvings / Math.log2(lossRate)), 1);

  const depths = new Set([1, 2, 3, ...[0.1, 0.5, 1, 1.5, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12].map(depth)]);
  const edges = jitterMs > 0 ? [2 ** -2, 2 ** -4, 2 ** -7, 2 ** -10].flatMap((share) => [low(share), high(share)]) : [];
  const halves = jitterMs > 0 ? [low(0.5), low(0.125), high(0.125)] : [];
  const typical = lost(depth(1));
  const losses = retries.reduce((sum, k) => sum + k, 0);
  return [
    { what: "attempts are lost", hits: losses, trials: losses + retries.length, chance: lossRate },
    ...[...[...depths].map(lost), ...halves, ...edges].map((one) => together(one, one, 0)),
    ...halves.map((jitter) => together(typical, jitter, 0)),
    ...[1, 2, 3].flatMap((lag) => {
      const events = [typical, ...halves.slice(0, lag === 1 ? 3 : 1)];
      return events.flatMap((first) => events.map((second) => together(first, second, lag)));
    }),
  ];
}

function unbelievable(all: readonly Count[]): Breach | undefined {
  const odd = all.find(({ hits, trials, chance }) => !believable(hits, trials, chance));
  if (!odd) return undefined;
  const { what, hits, trials, chance } = odd;
  const seen = `${hits} of ${trials} ${what}: ${percent(hits / trials)}`;
  return { message: `${seen}, where the model has ${percent(chance)}. Chance does not explain that.` };
}

/** Jitters that come again after one and the same distance, whatever that distance is. */
function repeats({ jitters }: Trace): Breach | undefined {
  const lastSeen = new Map<number, number>();
  const byDistance = new Int32Array(jitters.length);
  let commonest = 0;
  jitters.forEach((jitter, i) => {
    const value = Math.round(jitter * 2 ** 22);
    const distance = i - (lastSeen.get(value) ?? i);
    lastSeen.set(value, i);
    if (distance > 0 && ++byDistance[distance] > byDistance[commonest]) commonest = distance;
  });
  const [hits, trials] = [byDistance[commonest] ?? 0, jitters.length];
  if (hits <= trials * COARSEST_STEP || believable(hits, trials, COARSEST_STEP, trials)) return undefined;
  const which = commonest === 1 ? "the one before" : `the one ${commonest} before`;
  return {
    message:
      `Of ${trials} jitters, ${hits} equal ${which}. Chance does not explain that: ` +
      "the generator starts over or has a short period, or its draws are used twice.",
  };
}

/** The losses and jitter behind delays that did not block. The jitter must be below the timeout. */
function traceOf(run: Run, delays: ArrayLike<number>): Trace {
  const rto = rtoOf(run);
  const extra = Float64Array.from(delays).map((delay) => delay - run.rttMs / 2);
  const retries = extra.map((time) => Math.floor((time + BLUR) / rto));
  return { retries, jitters: extra.map((time, i) => (time - retries[i] * rto) / run.jitterMs) };
}

/** A generator can only lose a whole number of its steps. So the loss rate may move by one, towards the rate seen. */
function withRateOnAStep(run: Run, { retries }: Trace): Run {
  if (run.lossRate === 0) return run;
  const losses = retries.reduce((sum, k) => sum + k, 0);
  const seen = losses / Math.max(losses + retries.length, 1);
  return { ...run, lossRate: Math.min(Math.max(seen, run.lossRate - COARSEST_STEP), run.lossRate + COARSEST_STEP) };
}

/** Tests delays that did not block. Losses and jitter can be told apart where the jitter is below the timeout. */
export function looksRandom(run: Run, delays: ArrayLike<number>): Breach | undefined {
  if (run.jitterMs + 2 * BLUR >= rtoOf(run)) return fitsDistribution(run, delays);
  const trace = traceOf(run, Float64Array.from(delays).subarray(WARM_UP));
  const stepped = withRateOnAStep(run, trace);
  const repeated = run.jitterMs > 0 ? repeats(trace) : undefined;
  return repeated ?? unbelievable(counts(stepped, trace)) ?? fitsDistribution(stepped, delays);
}

/** Tests each message of a short run by itself. `answers` are the run's delays for seeds that lie far apart. */
export function startsRandom(run: Run, answers: readonly ArrayLike<number>[]): Breach | undefined {
  // Seeds may collide, as they do in Go. Two runs with the same delays throughout count once.
  const distinct = [...new Map(answers.map((delays) => [Array.from(delays).join(), delays])).values()];
  const traces = distinct.map((delays) => traceOf(run, delays));
  const count = (what: string, chance: number, happens: (trace: Trace) => boolean): Count => ({
    what: `seeds ${what}`,
    hits: traces.filter(happens).length,
    trials: traces.length,
    chance,
  });
  const ofMessage = (i: number): Count[] => [
    ...[1, 3].map((k) => count(`lose message ${i} ${timesOrMore(k)}`, run.lossRate ** k, (one) => one.retries[i] >= k)),
    ...(run.jitterMs > 0 ? [0.125, 0.5, 0.875] : []).map((share) =>
      count(`put message ${i} in the lowest ${percent(share)} of the jitter`, share, (one) => one.jitters[i] < share),
    ),
  ];
  return unbelievable(Array.from({ length: run.count }, (_, i) => ofMessage(i)).flat());
}

/** Attempts are lost at the loss rate, jitter is uniform, and no draw depends on another or comes round again. */
export async function randomness(port: Implementation, run: Run): LawResult {
  const [delays] = await delaysOf(port, alone(run));
  return looksRandom(alone(run), delays);
}
