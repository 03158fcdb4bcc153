// Sends requests to the program that is being recorded, and reduces each answer to what a recording stores.
import { isDeepStrictEqual } from "node:util";
import { isSameNumber } from "../check/judge/difference.ts";
import { digest } from "../check/judge/digest.ts";
import { ignorePortError } from "../check/judge/failure.ts";
import { stretchSums } from "../check/judge/stretches.ts";
import type { LossLimit, Recorded, ToRecord } from "../check/plan/recording.ts";
import { type Answer, isCrashOrKill, NotSent, PortError } from "../port/connection.ts";
import { resultLength, type SamplesRequest, type SimulateRequest } from "../port/request.ts";
import type { Session } from "../port/session.ts";
import { addLimit, canSetLimit, groupByLoss, hasRunawayDelay, isBeyondLimits, SLOW_LINK } from "./loss-limits.ts";

/** A question with the program's reply. */
export interface Asked extends ToRecord {
  readonly recorded: Recorded;
  /** Set if the program gave no numbers: it refused the request, or its adapter could not pass the request on. */
  readonly error?: PortError;
  /** All the delays of a run that is short enough to be used as a list of samples. */
  readonly delays?: Float64Array;
}

/** A run of up to 48 delays is stored whole. A longer one keeps its first 8, and 16 more that are evenly spaced. */
const STORED_DELAYS = { all: 48, first: 8, spread: 16 };
const MAX_DELAYS_AS_SAMPLES = 200;
const REFUSAL: Recorded = { answer: [], refused: true };

function summarizeRun(delays: Float64Array, marker?: number): Recorded {
  const { length } = delays;
  const { all, first, spread } = STORED_DELAYS;
  if (length <= all) return { answer: [...delays], marker };
  const later = Array.from({ length: spread }, (_, i) => first - 1 + ((i + 1) * (length - first)) / spread);
  const indices = [...Array(first).keys(), ...later.map(Math.round)];
  const long = { length, indices, sha256: digest(delays), sums: stretchSums(delays, marker) };
  return { answer: indices.map((i) => delays[i]), long, marker };
}

function summarizeStatistic(request: SamplesRequest, answer: Answer, marker?: number): Recorded {
  if (answer.inexactName) {
    const message = `The summary's ${answer.inexactName} has an integer beyond 2^53, which would lose digits. Make it a string.`;
    throw new PortError("malformed", message, { request });
  }
  const echo = answer.subarray(resultLength(request));
  const changesSamples = echo.some((sample, i) => !isSameNumber(sample, request.samples[i])) || undefined;
  // Sort the results by name, since a program may print them in any order, as from a Go map.
  const named = answer.named && Object.fromEntries(Object.entries(answer.named).sort(([a], [b]) => (a < b ? -1 : 1)));
  return { answer: [...answer.subarray(0, resultLength(request))], named, marker, changesSamples };
}

/**
 * Whether the adapter rejected a run before calling the simulator, as with -1 streams for an unsigned field. The
 * adapter then answers `unsupported` with a reason (`hasReason`).
 */
export function isRejectedByAdapter({ request, error }: Pick<Asked, "request" | "error">): boolean {
  return request.name === "simulate" && error?.details.hasReason === true;
}

/** Two refusals count as the same answer, whatever their words. */
export function isSameAnswer(a: Asked, b?: Asked): boolean {
  return a.error?.errorKind === b?.error?.errorKind && isDeepStrictEqual(a.recorded, b?.recorded);
}

/** Returns up to `count` items, evenly spaced through the list. */
export function pickEvenly<T>(items: readonly T[], count: number): T[] {
  return items.filter((_, i) => i % Math.ceil(items.length / count) === 0);
}

export class Recorder {
  /** The loss rates at which the program has run away, hung or crashed so far. */
  lossLimits: readonly LossLimit[] = [];
  readonly #session: Session;
  /** For each huge delay seen so far, whether it is a "marker": a sentinel for a dropped message. */
  readonly #markerTests = new Map<number, Promise<boolean>>();
  #fatalError?: PortError;

  constructor(session: Session) {
    this.#session = session;
  }

  /**
   * Sends the questions and then lets the process exit, so that the next call starts a new one. The result has one
   * entry for each question, which is undefined if the question is beyond `lossLimits`. Throws a `PortError` for a
   * crash, a hang or a bad answer that no loss limit excuses.
   */
  async askEach(questions: readonly ToRecord[]): Promise<(Asked | undefined)[]> {
    const replies = new Map<ToRecord, Asked | undefined>();
    for (const band of groupByLoss(questions)) {
      await Promise.all(band.map(async (question) => replies.set(question, await this.#ask(question))));
    }
    // Only once the process has exited is it certain that it gave no more answers than it got requests.
    await this.#session.finish();
    const { fault } = this.#session;
    // After a skipped or an extra answer, later answers were matched to the wrong requests, so their errors mislead.
    if (fault?.errorKind === "skipped" || fault?.errorKind === "surplus") throw fault;
    if (this.#fatalError || fault) throw this.#fatalError ?? fault;
    return questions.map((one) => (isBeyondLimits(one.request, this.lossLimits) ? undefined : replies.get(one)));
  }

  /** Like `askEach`, but without the questions that are beyond `lossLimits`. */
  async askInLimits(questions: readonly ToRecord[]): Promise<Asked[]> {
    return (await this.askEach(questions)).filter((asked) => asked !== undefined);
  }

  async #ask({ check, request, samplesFrom }: ToRecord): Promise<Asked | undefined> {
    const question = { check, request, samplesFrom };
    const isWanted = (): boolean => !this.#fatalError && !isBeyondLimits(request, this.lossLimits);
    try {
      const answer = await this.#session.ask(request, isWanted);
      if ("samples" in request) {
        return { ...question, recorded: summarizeStatistic(request, answer, await this.#markerAmong(request)) };
      }
      const run = request as SimulateRequest;
      const marker = hasRunawayDelay(run, answer) ? await this.#markerIn(run, answer) : undefined;
      if (canSetLimit(run) && (await this.#runsAway(run, answer, marker))) this.#addLimit(run);
      const delays = answer.length <= MAX_DELAYS_AS_SAMPLES ? answer : undefined;
      return { ...question, recorded: summarizeRun(answer, marker), delays };
    } catch (error) {
      if (error instanceof NotSent) return undefined;
      if (!(error instanceof PortError)) throw error;
      if (error.errorKind === "error" || isRejectedByAdapter({ request, error }))
        return { ...question, recorded: REFUSAL, error };
      const hasDied = error.errorKind === "hang" || isCrashOrKill(error.errorKind);
      if (hasDied && canSetLimit(request)) this.#addLimit(request);
      else this.#fatalError ??= error;
      return undefined;
    }
  }

  /**
   * Whether a run has a runaway delay, and also has one (or gets no answer) if it is sent with SLOW_LINK's settings.
   */
  async #runsAway(run: SimulateRequest, delays: Float64Array, marker?: number): Promise<boolean> {
    if (!hasRunawayDelay(run, delays, marker)) return false;
    const slow = { ...run, ...SLOW_LINK };
    // If these delays are already too long for the slow link, there is no need to send it.
    if (hasRunawayDelay(slow, delays, marker)) return true;
    const slowDelays = await ignorePortError(this.#session.ask(slow, () => !isBeyondLimits(run, this.lossLimits)));
    return !slowDelays || hasRunawayDelay(slow, slowDelays, marker);
  }

  #addLimit(run: SimulateRequest): void {
    this.lossLimits = addLimit(this.lossLimits, run);
  }

  /**
   * Returns the largest finite delay of a run if it only marks a dropped message. A real delay changes with the RTT and
   * a marker does not, so this sends the run again with another RTT.
   */
  async #markerIn(run: SimulateRequest, delays: Float64Array): Promise<number | undefined> {
    const huge = delays.reduce((most, x) => (Number.isFinite(x) && Math.abs(x) > Math.abs(most) ? x : most), 0);
    if (!this.#markerTests.has(huge)) {
      const again = ignorePortError(this.#session.ask({ ...run, rttMs: 1.01 * run.rttMs + 0.1 }));
      const isMarker = again.then((other) => other?.includes(huge) ?? false);
      this.#markerTests.set(huge, isMarker);
    }
    return (await this.#markerTests.get(huge)) ? huge : undefined;
  }

  async #markerAmong({ samples, anyDepth }: SamplesRequest): Promise<number | undefined> {
    // Only the program's own delays and the user's own cases can have a marker, and both have `anyDepth`.
    if (!anyDepth) return undefined;
    for (const [huge, isMarker] of this.#markerTests) if ((await isMarker) && samples.includes(huge)) return huge;
    return undefined;
  }
}
