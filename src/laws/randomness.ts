// Statistical tests of a port's randomness. They recover each message's loss count and jitter (a `Trace`) from its
// delay, and test those separately. That detects smaller errors than testing the distribution of the delays.

import { rtoOf } from "../model/config.ts";
import type { Implementation } from "../model/functions.ts";
import type { Trace } from "../model/trace.ts";
import { findDistributionBreach, roundingMargin } from "./distribution.ts";
import { type Breach, delaysOf, type LawResult, type Run, suspectPart, withStreamPerMessage } from "./law.ts";
import { likelyEnd } from "./range.ts";
import { ALPHA, describeAnomaly, isPlausibleCount, percent } from "./significance.ts";
import { maxOrZero, ulp } from "./tolerance.ts";

/**
 * How many messages at the start of a run `findRandomnessBreach` leaves out of its counts. Many good generators start
 * badly from a small seed, so `findStartBreach` tests these messages separately, over many seeds.
 */
export const WARM_UP = 16;
/** The resolution of a 15-bit generator, the coarsest in use. It is also the chance that two of its draws are equal. */
const COARSEST_STEP = 2 ** -15;

/** An event with a known probability, such as "lost at least twice". `flags[i]` is 1 if it happened to message i. */
interface Event {
  /** The event in words that follow "messages have", such as "a delay of 5 or more". */
  readonly name: string;
  readonly part: Breach["part"];
  readonly chance: number;
  readonly flags: Uint8Array;
}

/** A binomial test: something with probability `chance` happened `hits` times in `trials`. */
export interface CountTest {
  readonly hits: number;
  readonly trials: number;
  readonly chance: number;
  readonly part: Breach["part"];
  /** The expected number of hits, if it is not `trials * chance`. */
  readonly expected?: number;
  /** What was counted, and the count, in words that follow "Too many" or "Too few". */
  readonly description: string;
}

/** Describes "lost at least `times` times" as a delay, so that a reader can count such messages in the answer. */
function describeLosses(run: Run, times: number): string {
  const least = Number((run.rttMs / 2 + times * rtoOf(run)).toPrecision(12));
  return `a delay of ${least} or more (at least ${times === 1 ? "1 loss" : `${times} losses`})`;
}

/** Describes which messages a trace of this length covers. It starts after the first WARM_UP. */
function describeRange(length: number): string {
  return `among messages ${WARM_UP} to ${WARM_UP + length - 1}`;
}

function flagInRange(values: Float64Array, from: number, to: number): Uint8Array {
  const flags = new Uint8Array(values.length);
  for (let i = 0; i < values.length; i++) flags[i] = +(values[i] >= from) & +(values[i] < to);
  return flags;
}

/**
 * Counts how often `first` happens to message i and `second` to message i + lag. No message is in two pairs, so the
 * pairs are independent. With the same event twice and a lag of 0, it counts that single event.
 */
function countJointly(first: Event, second: Event, lag: number): CountTest {
  let hits = 0;
  let trials = 0;
  for (let i = 0; i + lag < first.flags.length; i += lag + 1, trials++) hits += first.flags[i] & second.flags[i + lag];
  const isJoint = first !== second || lag > 0;
  const all = describeRange(first.flags.length);
  const description =
    lag === 0
      ? `messages have ${isJoint ? `both ${first.name} and ${second.name}` : first.name}: ${hits} ${all}`
      : `pairs of messages ${lag} apart have ${first.name} in the first, and ${second.name} in the second: ${hits} of ${trials} pairs ${all}`;
  const chance = first.chance * (isJoint ? second.chance : 1);
  return { hits, trials, chance, part: isJoint ? "generator" : first.part, description };
}

/** Returns the binomial tests for one long run: of losses, of jitter, and of their independence. */
export function countTestsForRun(run: Run, { retries, jitters }: Trace): CountTest[] {
  const { lossRate, jitterMs } = run;
  const lost = (times: number): Event => ({
    name: describeLosses(run, times),
    part: suspectPart(run),
    chance: lossRate ** times,
    flags: flagInRange(retries, times, Infinity),
  });
  const within = (end: string, share: number, from: number, to: number): Event => ({
    name: `a jitter in the ${end} ${percent(share)} of its range`,
    part: "jitter",
    chance: share,
    flags: flagInRange(jitters, from, to),
  });
  const low = (share: number): Event => within("lowest", share, -1, share);
  const high = (share: number): Event => within("top", share, 1 - share, 2);
  // Returns the smallest loss count that at most 2^-halvings of the messages should reach.
  const lossCountAt = (halvings: number): number => Math.max(Math.ceil(-halvings / Math.log2(lossRate)), 1);

  const lossCounts = new Set([1, 2, 3, ...[0.1, 0.5, 1, 1.5, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12].map(lossCountAt)]);
  const edges = jitterMs > 0 ? [2 ** -2, 2 ** -4, 2 ** -7, 2 ** -10].flatMap((share) => [low(share), high(share)]) : [];
  const jitterEvents = jitterMs > 0 ? [low(0.5), low(0.125), high(0.125)] : [];
  const commonLoss = lost(lossCountAt(1));
  const losses = retries.reduce((sum, k) => sum + k, 0);
  const lossCount: CountTest = {
    hits: losses,
    trials: losses + retries.length,
    chance: lossRate,
    part: suspectPart(run),
    expected: (retries.length * lossRate) / (1 - lossRate),
    description: `timeouts of ${rtoOf(run)} ms show in the delays: ${losses} ${describeRange(retries.length)}`,
  };
  return [
    lossCount,
    ...[...[...lossCounts].map(lost), ...jitterEvents, ...edges].map((one) => countJointly(one, one, 0)),
    ...jitterEvents.map((jitter) => countJointly(commonLoss, jitter, 0)),
    ...[1, 2, 3].flatMap((lag) => {
      const events = [commonLoss, ...jitterEvents.slice(0, lag === 1 ? 3 : 1)];
      return events.flatMap((first) => events.map((second) => countJointly(first, second, lag)));
    }),
  ];
}

function findImplausible(all: readonly CountTest[]): Breach | undefined {
  const outlier = all.find(({ hits, trials, chance }) => !isPlausibleCount(hits, trials, chance));
  if (!outlier) return undefined;
  const { hits, trials, chance, part, description, expected = trials * chance } = outlier;
  return { part, message: describeAnomaly(`Too ${hits > expected ? "many" : "few"} ${description}`, expected) };
}

/** Detects a generator with a short period: too many jitters repeat at the same distance, whatever it is. */
function findRepeats({ jitters, retries }: Trace): Breach | undefined {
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
  const isJitterStuck = hits === trials - 1 && retries.some((k) => k !== retries[0]);
  return {
    part: isJitterStuck ? "jitter" : "generator",
    message: `Too many messages have the same jitter as ${which}: ${hits} ${describeRange(trials)}. Chance does not explain that.`,
  };
}

/**
 * Detects a cap on retransmissions: too many messages share the highest loss count. The chance of any one loss count is
 * at most 1 - lossRate. A port that computes the loss count from a single coarse draw may raise that to COARSEST_STEP,
 * so the larger of the two is used.
 */
function findRetryCap(run: Run, { retries }: Trace): Breach | undefined {
  const maxLosses = maxOrZero(retries);
  const sharing = retries.filter((k) => k === maxLosses).length;
  // log(C(n, sharing) × p^(sharing - 1)), for n messages, where p is that largest chance of one loss count.
  let logChance = (sharing - 1) * Math.log(Math.max(1 - run.lossRate, COARSEST_STEP));
  for (let i = 0; i < sharing; i++) logChance += Math.log((retries.length - i) / (i + 1));
  if (logChance >= Math.log(ALPHA)) return undefined;
  const seen = `No delay has more than ${maxLosses} timeouts, yet ${sharing} ${describeRange(retries.length)} have exactly that many.`;
  return { part: suspectPart(run), message: `${seen} Chance does not explain that.` };
}

/** Recovers each message's loss count and jitter from unblocked delays. The jitter must be below the timeout. */
function recoverTrace(run: Run, delays: ArrayLike<number>): Trace {
  const rto = rtoOf(run);
  const margin = roundingMargin(run);
  const extra = new Float64Array(delays).map((delay) => delay - run.rttMs / 2);
  const retries = extra.map((time) => Math.floor((time + margin) / rto));
  return { retries, jitters: extra.map((time, i) => (time - retries[i] * rto) / run.jitterMs) };
}

/**
 * Moves the run's loss rate towards the observed rate, by at most COARSEST_STEP. A coarse generator can only produce
 * loss rates that are multiples of its resolution, and that is not a bug.
 */
function withAdjustedRate(run: Run, { retries }: Trace): Run {
  if (run.lossRate === 0) return run;
  const losses = retries.reduce((sum, k) => sum + k, 0);
  const seen = losses / Math.max(losses + retries.length, 1);
  return { ...run, lossRate: Math.min(Math.max(seen, run.lossRate - COARSEST_STEP), run.lossRate + COARSEST_STEP) };
}

/**
 * Whether the jitter spans at least 2^22 distinct doubles at the run's latest time. With fewer, rounding alone would
 * make jitters repeat and look non-uniform.
 */
function canTestJitter(run: Run): boolean {
  return run.jitterMs >= 2 ** 22 * ulp(likelyEnd(run));
}

/**
 * Runs the statistical tests on unblocked delays. If the jitter can reach the timeout, losses and jitter cannot be told
 * apart, so only the overall distribution is tested.
 */
export function findRandomnessBreach(run: Run, delays: ArrayLike<number>): Breach | undefined {
  if (run.jitterMs + 2 * roundingMargin(run) >= rtoOf(run)) return findDistributionBreach(run, delays);
  const trace = recoverTrace(run, new Float64Array(delays).subarray(WARM_UP));
  const adjusted = withAdjustedRate(run, trace);
  const repeated = canTestJitter(run) ? findRepeats(trace) : undefined;
  return (
    repeated ??
    findImplausible(countTestsForRun(canTestJitter(run) ? adjusted : { ...adjusted, jitterMs: 0 }, trace)) ??
    findRetryCap(adjusted, trace) ??
    findDistributionBreach(adjusted, delays)
  );
}

/** Returns the binomial tests for the first messages. `traces` come from one short run, repeated on many seeds. */
export function countTestsForStart(run: Run, traces: readonly Trace[]): CountTest[] {
  const { lossRate, jitterMs, count: messages } = run;
  const count = (part: Breach["part"], what: string, chance: number, isHit: (trace: Trace) => boolean): CountTest => {
    const [hits, trials] = [traces.filter(isHit).length, traces.length];
    const description = `seeds ${what}: ${hits} of the ${trials} that give different runs`;
    return { part, hits, trials, chance, description };
  };
  const all = Array.from({ length: messages }, (_, i) => i);
  const withJitter = jitterMs > 0 ? all : [];
  const lost = (i: number, k: number): CountTest =>
    count("retransmission", `give message ${i} ${describeLosses(run, k)}`, lossRate ** k, (one) => one.retries[i] >= k);
  const low = (i: number, share: number): CountTest => {
    const what = `give message ${i} a jitter in the lowest ${percent(share)} of its range`;
    return count("jitter", what, share, (one) => one.jitters[i] < share);
  };
  // "Jitter in the lower half" is a fair coin, so it matches "is lost" half of the time at any loss rate.
  const agree = (i: number, j: number): CountTest => {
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
export function findStartBreach(run: Run, answers: readonly ArrayLike<number>[]): Breach | undefined {
  // Seeds may collide, as they do in Go. Two runs with the same delays throughout count once.
  const distinct = [...new Map(answers.map((delays) => [Array.from(delays).join(), delays])).values()];
  const traces = distinct.map((delays) => recoverTrace(run, delays));
  return findImplausible(countTestsForStart(run, traces));
}

/** Attempts are lost at the loss rate, jitter is uniform, and no draw depends on another or comes round again. */
export async function testRandomness(port: Implementation, run: Run): LawResult {
  const [delays] = await delaysOf(port, withStreamPerMessage(run));
  return findRandomnessBreach(withStreamPerMessage(run), delays);
}
