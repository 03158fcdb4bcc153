// The loop that runs the checks. It pipelines the cases, so that the port works on one while another is judged.
import type { FunctionName } from "../../model/functions.ts";
import { nowMs } from "../../port/clock.ts";
import { type Ask, isCrashOrKill, NotSent } from "../../port/connection.ts";
import { functionOf, type Request } from "../../port/request.ts";
import { type CaseResult, judgeCase } from "../judge/attempt.ts";
import { type Case, costOfCase, isComparison } from "../judge/case.ts";
import type { JudgingContext } from "../judge/context.ts";
import type { Prediction } from "../judge/prediction.ts";
import { depthFor, isWithinDepth } from "../plan/depth.ts";
import { whyExcludedAtDepth } from "../plan/exclusions.ts";
import { PROTOCOL_CHECK_ID } from "../plan/selection.ts";
import { worstVerdict } from "../verdict.ts";
import { type CaseContext, type Check, PHASES, whySkipped } from "./check.ts";
import { Coverage } from "./coverage.ts";
import type { Dispatcher } from "./dispatcher.ts";
import { conversationFailure, type FailedCase, FailureLog } from "./failure-log.ts";
import { Observations } from "./observations.ts";
import { type Outcome, type RecordedResult, type Tally, talliesFor } from "./outcome.ts";
import type { Identification } from "./reference.ts";
import { type ReplayedCase, warnUnreplayed } from "./replayed.ts";
import { SizeRamp } from "./size-ramp.ts";
import { comparisonCheckFor, findCheck } from "./table.ts";

type Judged = CaseResult & Omit<FailedCase, "failure">;

/** Without --batch, each case counts as at least this much work. That keeps at most 200 small cases in flight. */
const MIN_CASE_COST = 2000;

/**
 * Whether the failure of a case from --replay affects the verdict. A `wrong` one always counts. A `close` or
 * `equivalent` one counts only in a check that compares answers with the reference, since such a port passes the laws.
 * An `unchecked` one never counts: the port lacks the function, which the ordinary checks will report.
 */
function countsWhenReplayed({ check, failure }: Judged): boolean {
  if (!failure || failure.verdict === "unchecked") return false;
  return failure.verdict === "wrong" || findCheck(check).compares === true;
}

class Runner {
  readonly #dispatcher: Dispatcher;
  readonly #judging: JudgingContext;
  readonly #tallies: Map<string, Tally>;
  readonly #failures = new FailureLog();
  readonly #coverage = new Coverage();
  readonly #seen = new Observations();
  readonly #sizeRamp: SizeRamp;
  readonly #compared = new Set<string>();
  readonly #recorded = new Map<Request, RecordedResult>();
  #lastJudgedAt = nowMs();

  constructor(dispatcher: Dispatcher, judging: JudgingContext) {
    this.#dispatcher = dispatcher;
    this.#judging = judging;
    this.#sizeRamp = new SizeRamp(dispatcher.plan.reference);
    this.#tallies = talliesFor(dispatcher.plan.selection, true);
    this.#tally(PROTOCOL_CHECK_ID).cases = 1;
  }

  /** Judges the cases of --replay. Returns true if any is still wrong. */
  async judgeReplayed(replayed: readonly ReplayedCase[], judging: JudgingContext): Promise<boolean> {
    const all = replayed.map(async ({ check, testCase, reply, history }) => {
      const judged = await this.#runCase(check, testCase, judging, new Map([[testCase.request, reply]]));
      return { ...judged, history };
    });
    const failed = (await Promise.all(all)).filter(countsWhenReplayed);
    for (const judged of failed) this.#countCase(judged);
    return failed.some(({ failure }) => failure?.verdict === "wrong");
  }

  async runPhases({ profile, answers, errors, isCutShort }: Identification): Promise<void> {
    const { session, plan } = this.#dispatcher;
    const { settings, selection, reference } = plan;
    const context: CaseContext = { settings, selection, profile, seen: this.#seen, canReset: session.port.canReset };
    for (const error of errors) {
      this.#noteFailure({ ...conversationFailure(error, session.history), isCutShort, isLeftOut: false }, "case");
    }
    for (const [request, answer] of answers) this.#seen.noteAnswer(request, answer);

    for (const phase of PHASES) {
      const checks = reference.checks.filter((check) => (check.phase ?? "main") === phase && selection.has(check.id));
      if (phase === "second start" && checks.some((check) => !whySkipped(check, context))) await session.finish();
      await Promise.all([phase === "main" && this.#audit(answers, this.#judging), this.#runPhase(checks, context)]);
    }
  }

  toOutcome(isReplayOnly: boolean, { missingFields = [] }: Identification): Outcome {
    const { session, plan, leftOut, withoutEcho } = this.#dispatcher;
    const { stoppedBy, failedAtExit } = session;
    if (isReplayOnly) for (const tally of this.#tallies.values()) tally.isFinished = false;
    return {
      judging: this.#judging,
      tallies: this.#tallies,
      failed: this.#failures.all,
      coverage: this.#coverage,
      compared: this.#compared,
      recorded: this.#recorded,
      missingFields,
      leftOut,
      withoutEcho,
      warnings: [...warnUnreplayed(plan), ...session.warnings],
      isReplayOnly,
      stoppedBy: stoppedBy && conversationFailure(stoppedBy, session.history),
      failedAtExit: failedAtExit && conversationFailure(failedAtExit.error, failedAtExit.history),
    };
  }

  async #runPhase(checks: readonly Check[], context: CaseContext): Promise<void> {
    // Keep about one round's worth of cases in flight.
    const { port, maxRoundCost } = this.#dispatcher.session;
    const inFlight: { cost: number; judged: Promise<Judged> }[] = [];
    let load = 0;
    const drainToLoad = async (most: number): Promise<void> => {
      while (inFlight.length > 0 && load > most) {
        const [{ cost, judged }] = inFlight.splice(0, 1);
        this.#countCase(await judged);
        load -= cost;
      }
    };
    for (const check of checks) {
      for (const testCase of this.#casesOf(check, context)) {
        const cost = Math.max(costOfCase(testCase), port.isBatch ? 0 : MIN_CASE_COST);
        const judged = this.#judge(check.id, testCase);
        // If a bug in holcheck rejects this promise, the error is thrown where it is awaited. Mark it as handled until
        // then.
        judged.catch(() => {});
        inFlight.push({ cost, judged });
        load += cost;
        if (load > maxRoundCost) await drainToLoad(maxRoundCost);
      }
    }
    await drainToLoad(-1);
  }

  /**
   * Yields the cases of a check that the options do not exclude. Marks the check's tally as skipped if there are none,
   * and as unfinished if the port can take no more requests.
   */
  *#casesOf(check: Check, context: CaseContext): Generator<Case> {
    const { id } = check;
    if (id === PROTOCOL_CHECK_ID) return;
    const dispatcher = this.#dispatcher;
    const { settings, selection } = dispatcher.plan;
    const functions = selection.get(id) ?? [];
    const tally = this.#tally(id);
    const mustStop = (): boolean =>
      dispatcher.session.stoppedBy !== undefined || functions.every((name) => dispatcher.hasGivenUpOn(name));
    if (mustStop()) {
      tally.isFinished = false;
      return;
    }
    settings.onProgress(`${id} (${[...selection.keys()].indexOf(id) + 1} of ${selection.size})`);
    const skipped = whySkipped(check, context);
    let whyEmpty: string | undefined = skipped || "the options leave it no case";
    for (const testCase of skipped ? [] : check.cases(context)) {
      const exclusion = whyExcludedAtDepth(testCase.request, functions, settings);
      if (exclusion) {
        dispatcher.setAside(testCase);
        whyEmpty &&= exclusion;
        continue;
      }
      whyEmpty = undefined;
      if (mustStop()) {
        tally.isFinished = false;
        break;
      }
      yield* this.#sizeRamp.stepsBelow(testCase);
      yield testCase;
    }
    tally.skipped = whyEmpty;
  }

  #tally(id: string): Tally {
    return this.#tallies.get(id) as Tally;
  }

  /** Judges one case. A request that has an answer in `known` is not sent again. */
  async #runCase(
    check: string,
    testCase: Case,
    judging: JudgingContext,
    known: ReadonlyMap<Request, Float64Array | Promise<Float64Array>> = new Map(),
  ): Promise<Judged> {
    const { session } = this.#dispatcher;
    let history = session.history;
    let first: Request | undefined;
    const askPort = this.#dispatcher.askFor(check, { hasBegun: () => first !== undefined });
    const ask: Ask = async (request) => {
      // A law derives more requests from its input, such as one with doubled times. Skip any that exceed --depth.
      if (testCase.kind === "law" && !isWithinDepth(request, judging.depth))
        throw new NotSent("beyond the depth", true);
      try {
        return await (known.get(request) ?? askPort(request));
      } finally {
        if (!first) [first, history] = [request, session.history];
      }
    };
    const result = await judgeCase(testCase, ask, judging);
    if (isComparison(testCase) && result.answers.has(testCase.request)) this.#compared.add(testCase.request.name);
    // To reproduce a state bug later, record how many requests this process answered before this case. `history` lists
    // the answered requests, so one that crashed the port is not in it, and then all of `history` came before.
    const isAllBefore = !result.failure || isCrashOrKill(result.failure.errorKind);
    const end = isAllBefore ? history.length : Math.max(history.lastIndexOf(first as Request), 0);
    return { ...result, check, testCase, history: { requests: history, end } };
  }

  async #judge(check: string, testCase: Case): Promise<Judged> {
    const predictions = new Map<Request, Prediction>();
    const onPrediction = (run: Request, prediction: Prediction): unknown => predictions.set(run, prediction);
    const judging = { ...this.#judging, onPrediction };
    const judged = await this.#runCase(check, testCase, judging);
    // Do not audit a "second start" case. It repeats an earlier request, whose answer was already compared.
    const isCompared = isComparison(testCase) || testCase.kind === "second start";
    if (!isCompared && !judged.failure) await this.#audit(judged.answers, judging);
    this.#coverage.noteCase(judged.answers, predictions);
    return judged;
  }

  /**
   * Compares answers that the port has already given with the reference, in full. They were requested for a law or to
   * identify the port, where only one property was tested. A failure counts against compare/runs or compare/samples.
   */
  async #audit(answers: ReadonlyMap<Request, Float64Array>, judging: JudgingContext): Promise<void> {
    const isAudited = (name: FunctionName): boolean =>
      this.#dispatcher.plan.selection.get(comparisonCheckFor(name))?.includes(name) ?? false;
    const all = [...answers.keys()]
      .filter((request) => isAudited(functionOf(request)))
      .map((request) =>
        this.#runCase(comparisonCheckFor(functionOf(request)), { kind: "compare", request }, judging, answers),
      );
    for (const judged of await Promise.all(all)) this.#noteFailure(judged, "audit");
  }

  #countCase(judged: Judged): void {
    const tally = this.#tally(judged.check);
    const now = nowMs();
    tally.seconds += (now - this.#lastJudgedAt) / 1000;
    this.#lastJudgedAt = now;
    const { testCase, failure, isCutShort, isLeftOut } = judged;
    const wasJudged = failure !== undefined || !(isCutShort || isLeftOut);
    if (wasJudged) tally.cases++;
    const result = { verdict: failure?.verdict ?? "exact", largestDifference: failure?.largestDifference };
    if (wasJudged && testCase.kind === "recorded") this.#recorded.set(testCase.request, result);
    for (const [request, answer] of judged.answers) this.#seen.noteAnswer(request, answer);
    this.#noteFailure(judged, "case");
  }

  #noteFailure(judged: Judged, origin: "case" | "audit"): void {
    const { check, failure, isCutShort } = judged;
    const tally = this.#tally(check);
    if (isCutShort) tally.isFinished = false;
    if (!failure) return;
    tally.verdict = worstVerdict([tally.verdict, failure.verdict]);
    this.#seen.noteFailure(failure);
    this.#failures.add({ ...judged, failure }, origin);
  }
}

/** Runs the selected checks, and lets the port exit. If a request from --replay is still wrong, it runs no check. */
export async function runChecks(
  dispatcher: Dispatcher,
  identification: Identification,
  replayed: readonly ReplayedCase[],
): Promise<Outcome> {
  const { profile } = identification;
  const { depth, tolerance } = dispatcher.plan.settings;
  const runner = new Runner(dispatcher, { profile, depth, tolerance });
  // A replayed request may be too large for this run's --depth. Judge and explain it at a depth that allows it.
  const requests = replayed.map(({ testCase }) => testCase.request);
  const replayContext = { profile, depth: depthFor(requests, depth) };
  const stillFails = await runner.judgeReplayed(replayed, replayContext);
  if (!stillFails) await runner.runPhases(identification);
  await dispatcher.session.finish();
  const outcome = runner.toOutcome(stillFails, identification);
  return stillFails ? { ...outcome, judging: replayContext } : outcome;
}
