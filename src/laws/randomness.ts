// Losses and jitter, read off the delays and tested one by one. Sharper than the distribution as a whole.

import { rtoOf } from "../model/config.ts";
import type { Implementation } from "../model/functions.ts";
import type { Trace } from "../model/trace.ts";
import { blurOf, fitsDistribution } from "./distribution.ts";
import { type Breach, delaysOf, type LawResult, partBehindDelays, type Run, withStreamPerMessage } from "./law.ts";
import { likelyEnd } from "./range.ts";
import { ALPHA, againstChance, isPlausibleCount, percent } from "./significance.ts";
import { maxOrZero, ulp } from "./tolerance.ts";

/** Many sound generators start badly from a small seed. So the first messages are tested apart, over many seeds. */
export const WARM_UP = 16;
/** The step between the draws of a 15-bit generator, the coarsest in use, and the chance that two of them are equal. */
const COARSEST_STEP = 2 ** -15;

/** Something that a message's delay shows, with a known chance. `flags` has a 1 where it does. */
interface Event {
  /** What such a message has, as in "a delay of 5 or more". */
  readonly name: string;
  readonly part: Breach["part"];
  readonly chance: number;
  readonly flags: Uint8Array;
}

export interface Count {
  readonly hits: number;
  readonly trials: number;
  readonly chance: number;
  readonly part: Breach["part"];
  /** How many hits the model expects, where that is not the trials times the chance. */
  readonly expected?: number;
  /** What was counted, and the count, in words that follow "Too many" or "Too few". */
  readonly says: string;
}

/** A number of losses as the delays that show it, so that a reader can count them in an answer. */
function lostAtLeast(run: Run, times: number): string {
  const least = Number((run.rttMs / 2 + times * rtoOf(run)).toPrecision(12));
  return `a delay of ${least} or more (at least ${times === 1 ? "1 loss" : `${times} losses`})`;
}

/** The messages of a trace that leaves out the first ones. */
function messagesIn(length: number): string {
  return `among messages ${WARM_UP} to ${WARM_UP + length - 1}`;
}

function flagsOf(values: Float64Array, from: number, to: number): Uint8Array {
  const flags = new Uint8Array(values.length);
  for (let i = 0; i < values.length; i++) flags[i] = +(values[i] >= from) & +(values[i] < to);
  return flags;
}

/** Counts pairs `lag` apart. No message is in two pairs, so the pairs are independent. */
function together(first: Event, second: Event, lag: number): Count {
  let hits = 0;
  let trials = 0;
  for (let i = 0; i + lag < first.flags.length; i += lag + 1, trials++) hits += first.flags[i] & second.flags[i + lag];
  const isJoint = first !== second || lag > 0;
  const all = messagesIn(first.flags.length);
  const says =
    lag === 0
      ? `messages have ${isJoint ? `both ${first.name} and ${second.name}` : first.name}: ${hits} ${all}`
      : `pairs of messages ${lag} apart have ${first.name} in the first, and ${second.name} in the second: ${hits} of ${trials} pairs ${all}`;
  const chance = first.chance * (isJoint ? second.chance : 1);
  return { hits, trials, chance, part: isJoint ? "generator" : first.part, says };
}

/** Every count that is tested. */
export function counts(run: Run, { retries, jitters }: Trace): Count[] {
  const { lossRate, jitterMs } = run;
  const lost = (times: number): Event => ({
    name: lostAtLeast(run, times),
    part: partBehindDelays(run),
    chance: lossRate ** times,
    flags: flagsOf(retries, times, Infinity),
  });
  const within = (end: string, share: number, from: number, to: number): Event => ({
    name: `a jitter in the ${end} ${percent(share)} of its range`,
    part: "jitter",
    chance: share,
    flags: flagsOf(jitters, from, to),
  });
  const low = (share: number): Event => within("lowest", share, -1, share);
  const high = (share: number): Event => within("top", share, 1 - share, 2);
  // The fewest losses that at most 2^-halvings of the messages reach.
  const depth = (halvings: number): number => Math.max(Math.ceil(-halvings / Math.log2(lossRate)), 1);

  const depths = new Set([1, 2, 3, ...[0.1, 0.5, 1, 1.5, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12].map(depth)]);
  const edges = jitterMs > 0 ? [2 ** -2, 2 ** -4, 2 ** -7, 2 ** -10].flatMap((share) => [low(share), high(share)]) : [];
  const halves = jitterMs > 0 ? [low(0.5), low(0.125), high(0.125)] : [];
  const typical = lost(depth(1));
  const losses = retries.reduce((sum, k) => sum + k, 0);
  const ofAttempts: Count = {
    hits: losses,
    trials: losses + retries.length,
    chance: lossRate,
    part: partBehindDelays(run),
    expected: (retries.length * lossRate) / (1 - lossRate),
    says: `timeouts of ${rtoOf(run)} ms show in the delays: ${losses} ${messagesIn(retries.length)}`,
  };
  return [
    ofAttempts,
    ...[...[...depths].map(lost), ...halves, ...edges].map((one) => together(one, one, 0)),
    ...halves.map((jitter) => together(typical, jitter, 0)),
    ...[1, 2, 3].flatMap((lag) => {
      const events = [typical, ...halves.slice(0, lag === 1 ? 3 : 1)];
      return events.flatMap((first) => events.map((second) => together(first, second, lag)));
    }),
  ];
}

function unbelievable(all: readonly Count[]): Breach | undefined {
  const odd = all.find(({ hits, trials, chance }) => !isPlausibleCount(hits, trials, chance));
  if (!odd) return undefined;
  const { hits, trials, chance, part, says, expected = trials * chance } = odd;
  return { part, message: againstChance(`Too ${hits > expected ? "many" : "few"} ${says}`, expected) };
}

/** Jitters that come again after one and the same distance, whatever that distance is. */
function repeats({ jitters, retries }: Trace): Breach | undefined {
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
  if (hits <= trials * COARSEST_STEP || isPlausibleCount(hits, trials, COARSEST_STEP, trials)) return undefined;
  const which = commonest === 1 ? "the one before" : `the one ${commonest} before`;
  // Losses that vary show that the generator is not stuck.
  const isOfJitter = hits === trials - 1 && retries.some((k) => k !== retries[0]);
  return {
    part: isOfJitter ? "jitter" : "generator",
    message: `Too many messages have the same jitter as ${which}: ${hits} ${messagesIn(trials)}. Chance does not explain that.`,
  };
}

/**
 * Messages that share the greatest number of losses, as under a limit. No number of losses has a chance above
 * 1 - lossRate, or above the step of a generator that draws the number itself.
 */
function crowdsAtTheTop(run: Run, { retries }: Trace): Breach | undefined {
  const most = maxOrZero(retries);
  const sharing = retries.filter((k) => k === most).length;
  // The ways to choose those messages, times the chance that all but one equal the first.
  let logChance = (sharing - 1) * Math.log(Math.max(1 - run.lossRate, COARSEST_STEP));
  for (let i = 0; i < sharing; i++) logChance += Math.log((retries.length - i) / (i + 1));
  if (logChance >= Math.log(ALPHA)) return undefined;
  const seen = `No delay has more than ${most} timeouts, yet ${sharing} ${messagesIn(retries.length)} have exactly that many.`;
  return { part: partBehindDelays(run), message: `${seen} Chance does not explain that.` };
}

/** The losses and jitter behind delays that did not block. The jitter must be below the timeout. */
function traceOf(run: Run, delays: ArrayLike<number>): Trace {
  const rto = rtoOf(run);
  const blur = blurOf(run);
  const extra = new Float64Array(delays).map((delay) => delay - run.rttMs / 2);
  const retries = extra.map((time) => Math.floor((time + blur) / rto));
  return { retries, jitters: extra.map((time, i) => (time - retries[i] * rto) / run.jitterMs) };
}

/** A generator can only lose a whole number of its steps. So the loss rate may move by one, towards the rate seen. */
function withRateOnAStep(run: Run, { retries }: Trace): Run {
  if (run.lossRate === 0) return run;
  const losses = retries.reduce((sum, k) => sum + k, 0);
  const seen = losses / Math.max(losses + retries.length, 1);
  return { ...run, lossRate: Math.min(Math.max(seen, run.lossRate - COARSEST_STEP), run.lossRate + COARSEST_STEP) };
}

/**
 * Jitter can be tested only where it spans 2^22 steps of the clock. Fewer would repeat, and fill its shares unevenly.
 */
function showsJitter(run: Run): boolean {
  return run.jitterMs >= 2 ** 22 * ulp(likelyEnd(run));
}

/** Tests delays that did not block. Losses and jitter can be told apart where the jitter is below the timeout. */
export function looksRandom(run: Run, delays: ArrayLike<number>): Breach | undefined {
  if (run.jitterMs + 2 * blurOf(run) >= rtoOf(run)) return fitsDistribution(run, delays);
  const trace = traceOf(run, new Float64Array(delays).subarray(WARM_UP));
  const stepped = withRateOnAStep(run, trace);
  const repeated = showsJitter(run) ? repeats(trace) : undefined;
  return (
    repeated ??
    unbelievable(counts(showsJitter(run) ? stepped : { ...stepped, jitterMs: 0 }, trace)) ??
    crowdsAtTheTop(stepped, trace) ??
    fitsDistribution(stepped, delays)
  );
}

/** Every count that is tested over the traces of one short run, on many seeds. */
export function startCounts(run: Run, traces: readonly Trace[]): Count[] {
  const { lossRate, jitterMs, count: messages } = run;
  const count = (part: Count["part"], what: string, chance: number, happens: (trace: Trace) => boolean): Count => {
    const [hits, trials] = [traces.filter(happens).length, traces.length];
    return { part, hits, trials, chance, says: `seeds ${what}: ${hits} of the ${trials} that give different runs` };
  };
  const all = Array.from({ length: messages }, (_, i) => i);
  const withJitter = jitterMs > 0 ? all : [];
  const lost = (i: number, k: number): Count =>
    count("retransmission", `give message ${i} ${lostAtLeast(run, k)}`, lossRate ** k, (one) => one.retries[i] >= k);
  const low = (i: number, share: number): Count => {
    const what = `give message ${i} a jitter in the lowest ${percent(share)} of its range`;
    return count("jitter", what, share, (one) => one.jitters[i] < share);
  };
  // Whatever the loss rate, a fair coin agrees with an independent event half of the time.
  const agree = (i: number, j: number): Count => {
    const what = `give the same answer to "Is message ${i} lost?" and "Is the jitter of message ${j} in the lower half?"`;
    return count("generator", what, 0.5, (one) => one.retries[i] > 0 === one.jitters[j] < 0.5);
  };
  return [
    ...all.flatMap((i) => [1, 3].map((k) => lost(i, k))),
    ...withJitter.flatMap((i) => [0.125, 0.5, 0.875].map((share) => low(i, share))),
    ...withJitter.flatMap((i) => withJitter.slice(Math.max(i - 1, 0), i + 2).map((j) => agree(i, j))),
  ];
}

/** Tests the first messages one by one. `answers` are a short run's delays for seeds that lie far apart. */
export function startsRandom(run: Run, answers: readonly ArrayLike<number>[]): Breach | undefined {
  // Seeds may collide, as they do in Go. Two runs with the same delays throughout count once.
  const distinct = [...new Map(answers.map((delays) => [Array.from(delays).join(), delays])).values()];
  const traces = distinct.map((delays) => traceOf(run, delays));
  return unbelievable(startCounts(run, traces));
}

/** Attempts are lost at the loss rate, jitter is uniform, and no draw depends on another or comes round again. */
export async function randomness(port: Implementation, run: Run): LawResult {
  const [delays] = await delaysOf(port, withStreamPerMessage(run));
  return looksRandom(withStreamPerMessage(run), delays);
}
