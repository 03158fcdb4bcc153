// The loop that runs the checks. It keeps many cases under way, so that the port works on one while another is judged.
import type { FunctionName } from "../../model/functions.ts";
import { nowMs } from "../../port/clock.ts";
import { type Ask, endsProcess, NotSent } from "../../port/connection.ts";
import { functionOf, type Request } from "../../port/request.ts";
import { type Attempt, attempt } from "../judge/attempt.ts";
import { type Case, costOfCase, isComparison } from "../judge/case.ts";
import type { Prediction } from "../judge/prediction.ts";
import type { Standard } from "../judge/standard.ts";
import { depthFor, isWithinDepth } from "../plan/depth.ts";
import { CONVERSATION } from "../plan/selection.ts";
import { type Verdict, worst } from "../verdict.ts";
import { type Check, type Context, PHASES, whySkipped } from "./check.ts";
import { Climb } from "./climb.ts";
import { Coverage } from "./coverage.ts";
import type { Dispatcher } from "./dispatcher.ts";
import { conversationFailure, type FailedCase, FailureLog } from "./failure-log.ts";
import { Observations } from "./observations.ts";
import { type Outcome, type Tally, talliesFor } from "./outcome.ts";
import type { Plan } from "./plan.ts";
import type { Identification } from "./reference.ts";
import type { Replayed, ReplayedCase } from "./replayed.ts";
import { checkWith, comparisonFor } from "./table.ts";

type Judged = Attempt & Omit<FailedCase, "failure">;

/** The cost of the cases that are under way at one time. Where each round costs a start, rounds are large. */
const WINDOW = { pipe: 400_000, batch: 8_000_000 };
/** On a pipe a small case counts as at least this, since hundreds of them under way would only cost memory. */
const LEAST_COST = 2000;

/** Rounding and other draws count only against a check that compares. A missing function is left to the checks. */
function countsWhenReplayed({ check, failure }: Judged): boolean {
  if (!failure || failure.verdict === "unchecked") return false;
  return failure.verdict === "wrong" || checkWith(check).compares === true;
}

class Runner {
  readonly #dispatcher: Dispatcher;
  readonly #plan: Plan;
  readonly #standard: Standard;
  readonly #tallies: Map<string, Tally>;
  readonly #failures = new FailureLog();
  readonly #coverage = new Coverage();
  readonly #seen = new Observations();
  readonly #climb: Climb;
  readonly #compared = new Set<string>();
  readonly #recorded = new Map<Request, Verdict>();
  #lastJudgedAt = nowMs();

  constructor(dispatcher: Dispatcher, plan: Plan, standard: Standard) {
    this.#dispatcher = dispatcher;
    this.#plan = plan;
    this.#standard = standard;
    this.#climb = new Climb(plan.reference);
    this.#tallies = talliesFor(plan.selection, true);
    this.#tally(CONVERSATION).cases = 1;
  }

  /** Gives whether any is wrong. */
  async judgeReplayed(replayed: readonly ReplayedCase[], standard: Standard): Promise<boolean> {
    const all = replayed.map(async ({ check, testCase, reply, history }) => {
      const judged = await this.#attempt(check, testCase, standard, new Map([[testCase.request, reply]]));
      return { ...judged, history };
    });
    const failed = (await Promise.all(all)).filter(countsWhenReplayed);
    for (const judged of failed) this.#count(judged);
    return failed.some(({ failure }) => failure?.verdict === "wrong");
  }

  async runPhases({ profile, answers, errors, isCutShort }: Identification): Promise<void> {
    const { session } = this.#dispatcher;
    const { settings, selection, reference } = this.#plan;
    const context: Context = { settings, selection, profile, seen: this.#seen, restarts: session.port.restarts };
    for (const error of errors) {
      this.#note({ ...conversationFailure(error, session.history), isCutShort, isLeftOut: false }, "case");
    }
    for (const [request, answer] of answers) this.#seen.noteAnswer(request, answer);

    for (const phase of PHASES) {
      const checks = reference.checks.filter((check) => (check.phase ?? "main") === phase && selection.has(check.id));
      if (phase === "second start" && checks.some((check) => !whySkipped(check, context))) await session.finish();
      await Promise.all([phase === "main" && this.#audit(answers, this.#standard), this.#runPhase(checks, context)]);
    }
  }

  toOutcome(isReplayOnly: boolean, warnings: readonly string[]): Outcome {
    const { session, leftOut, withoutEcho } = this.#dispatcher;
    const { stoppedBy, failedAtExit } = session;
    if (isReplayOnly) for (const tally of this.#tallies.values()) tally.isFinished = false;
    return {
      standard: this.#standard,
      tallies: this.#tallies,
      failed: this.#failures.all,
      coverage: this.#coverage,
      compared: this.#compared,
      recorded: this.#recorded,
      leftOut,
      withoutEcho,
      warnings: [...warnings, ...session.warnings],
      isReplayOnly,
      stoppedBy: stoppedBy && conversationFailure(stoppedBy, session.history),
      failedAtExit: failedAtExit && conversationFailure(failedAtExit.error, failedAtExit.history),
    };
  }

  async #runPhase(checks: readonly Check[], context: Context): Promise<void> {
    const { isBatch } = this.#dispatcher.session.port;
    const window = isBatch ? WINDOW.batch : WINDOW.pipe;
    const underWay: { cost: number; judged: Promise<Judged> }[] = [];
    let load = 0;
    const countUntil = async (most: number): Promise<void> => {
      while (underWay.length > 0 && load > most) {
        const [{ cost, judged }] = underWay.splice(0, 1);
        this.#count(await judged);
        load -= cost;
      }
    };
    for (const check of checks) {
      for (const testCase of this.#casesOf(check, context)) {
        const cost = Math.max(costOfCase(testCase), isBatch ? 0 : LEAST_COST);
        const judged = this.#judge(check.id, testCase);
        // An error in holcheck itself is thrown when its case comes to be counted.
        judged.catch(() => {});
        underWay.push({ cost, judged });
        load += cost;
        if (load > window) await countUntil(window);
      }
    }
    await countUntil(-1);
  }

  /** The cases to send. Notes where the check has none, or is cut short. */
  *#casesOf(check: Check, context: Context): Generator<Case> {
    const { id } = check;
    if (id === CONVERSATION) return;
    const { settings, selection } = this.#plan;
    const dispatcher = this.#dispatcher;
    const tally = this.#tally(id);
    const mustStop = (): boolean =>
      dispatcher.session.stoppedBy !== undefined ||
      (selection.get(id) ?? []).every((name) => dispatcher.hasGivenUpOn(name));
    if (mustStop()) {
      tally.isFinished = false;
      return;
    }
    settings.onProgress(`${id} (${[...selection.keys()].indexOf(id) + 1} of ${selection.size})`);
    const skipped = whySkipped(check, context);
    let whyEmpty: string | undefined = skipped || "the options leave it no case";
    for (const testCase of skipped ? [] : check.cases(context)) {
      const exclusion = dispatcher.exclusionOf(testCase.request, id);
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
      yield* this.#climb.stepsBelow(testCase);
      yield testCase;
    }
    tally.skipped = whyEmpty;
  }

  #tally(id: string): Tally {
    return this.#tallies.get(id) as Tally;
  }

  /** `known` holds answers that need not be asked for again. */
  async #attempt(
    check: string,
    testCase: Case,
    standard: Standard,
    known: ReadonlyMap<Request, Float64Array | Promise<Float64Array>> = new Map(),
  ): Promise<Judged> {
    const { session } = this.#dispatcher;
    let history = session.history;
    let first: Request | undefined;
    const askPort = this.#dispatcher.askFor(check, { hasBegun: () => first !== undefined });
    const ask: Ask = async (request) => {
      // A law makes further requests from its input, and those may go too far.
      if (testCase.kind === "law" && !isWithinDepth(request, standard.depth))
        throw new NotSent("beyond the depth", true);
      try {
        return await (known.get(request) ?? askPort(request));
      } finally {
        if (!first) [first, history] = [request, session.history];
      }
    };
    const result = await attempt(testCase, ask, standard);
    if (isComparison(testCase) && result.answers.has(testCase.request)) this.#compared.add(testCase.request.name);
    // A request that ended the process is not in its history, which stops just before it.
    const isWhole = !result.failure || endsProcess(result.failure.trouble);
    const end = isWhole ? history.length : Math.max(history.lastIndexOf(first as Request), 0);
    return { ...result, check, testCase, history: { requests: history, end } };
  }

  async #judge(check: string, testCase: Case): Promise<Judged> {
    const predictions = new Map<Request, Prediction>();
    const onPrediction = (run: Request, prediction: Prediction): unknown => predictions.set(run, prediction);
    const standard = { ...this.#standard, onPrediction };
    const judged = await this.#attempt(check, testCase, standard);
    // The answers of a second start are those of the first, which have been compared already.
    const isCompared = isComparison(testCase) || testCase.kind === "second start";
    if (!isCompared && !judged.failure) await this.#audit(judged.answers, standard);
    this.#coverage.noteCase(judged.answers, predictions);
    return judged;
  }

  /**
   * A law or a probe looks at one side of an answer only. So that no wrong answer goes unseen, each is also compared
   * with the reference, on behalf of the check that compares its kind.
   */
  async #audit(answers: ReadonlyMap<Request, Float64Array>, standard: Standard): Promise<void> {
    const isAudited = (name: FunctionName): boolean =>
      this.#plan.selection.get(comparisonFor(name))?.includes(name) ?? false;
    const all = [...answers.keys()]
      .filter((request) => isAudited(functionOf(request)))
      .map((request) =>
        this.#attempt(comparisonFor(functionOf(request)), { kind: "compare", request }, standard, answers),
      );
    for (const judged of await Promise.all(all)) this.#note(judged, "audit");
  }

  #count(judged: Judged): void {
    const tally = this.#tally(judged.check);
    const now = nowMs();
    tally.seconds += (now - this.#lastJudgedAt) / 1000;
    this.#lastJudgedAt = now;
    const { testCase, failure, isCutShort, isLeftOut } = judged;
    const wasJudged = failure !== undefined || !(isCutShort || isLeftOut);
    if (wasJudged) tally.cases++;
    if (wasJudged && testCase.kind === "recorded") this.#recorded.set(testCase.request, failure?.verdict ?? "exact");
    for (const [request, answer] of judged.answers) this.#seen.noteAnswer(request, answer);
    this.#note(judged, "case");
  }

  #note(judged: Judged, origin: "case" | "audit"): void {
    const { check, failure, isCutShort } = judged;
    const tally = this.#tally(check);
    if (isCutShort) tally.isFinished = false;
    if (!failure) return;
    tally.verdict = worst([tally.verdict, failure.verdict]);
    this.#seen.noteFailure(failure);
    this.#failures.add({ ...judged, failure }, origin);
  }
}

/** Runs the selected checks, and lets the port end. Where a stored request is still wrong, it runs none. */
export async function runChecks(
  dispatcher: Dispatcher,
  plan: Plan,
  identification: Identification,
  replayed: Replayed,
): Promise<Outcome> {
  const { profile } = identification;
  const { depth } = plan.settings;
  const runner = new Runner(dispatcher, plan, { profile, depth });
  // A replayed request may lie beyond the depth of this run. It is judged, and explained, at a depth that has it.
  const requests = replayed.cases.map(({ testCase }) => testCase.request);
  const ofReplay = { profile, depth: depthFor(requests, depth) };
  const stillFails = await runner.judgeReplayed(replayed.cases, ofReplay);
  if (!stillFails) await runner.runPhases(identification);
  await dispatcher.session.finish();
  const outcome = runner.toOutcome(stillFails, replayed.warnings);
  return stillFails ? { ...outcome, standard: ofReplay } : outcome;
}
