// The loop that runs the checks. It keeps many cases under way, so that the port works on one while another is judged.
import { nowMs } from "../../port/clock.ts";
import { type Ask, PortError } from "../../port/connection.ts";
import { MEAN_GREETING } from "../../port/greeting.ts";
import { functionOf, type Request } from "../../port/request.ts";
import { isWithinDepth } from "../depth.ts";
import { type Attempt, attempt, watch } from "../judge/attempt.ts";
import { type Case, costOfCase } from "../judge/case.ts";
import { type Failure, failureOf, type Standard } from "../judge/failure.ts";
import { type DrawProfile, identifyDraws, UNIDENTIFIED } from "../judge/identify.ts";
import type { Prediction } from "../judge/predict.ts";
import type { Settings } from "../options.ts";
import type { StoredFinding } from "../replay.ts";
import { functionsOf, type Selection } from "../select.ts";
import type { Session } from "../session.ts";
import { worst } from "../verdict.ts";
import { type Check, type Context, PHASES } from "./check.ts";
import { Coverage } from "./coverage.ts";
import { Dispatcher } from "./dispatcher.ts";
import { FailureLog } from "./failure-log.ts";
import { Observations } from "./observations.ts";
import { type RunRecord, type Tally, talliesFor } from "./record.ts";
import { auditorOf, CHECKS, CONVERSATION } from "./table.ts";

interface Judged extends Attempt {
  readonly check: string;
  readonly testCase: Case;
  readonly history: () => Request[];
}

/** The cost of the cases that are under way at one time. Where each round costs a start, rounds are large. */
const WINDOW = { pipe: 400_000, batch: 5_000_000 };
/** On a pipe a small case counts as at least this, since hundreds of them under way would only cost memory. */
const LEAST_COST = 2000;

export class Runner {
  readonly #session: Session;
  readonly #settings: Settings;
  readonly #selection: Selection;
  readonly #tallies: Map<string, Tally>;
  readonly #failures = new FailureLog();
  readonly #coverage = new Coverage();
  readonly #seen = new Observations();
  readonly #dispatcher: Dispatcher;
  /** Answers to requests that went to the port before their turn. */
  readonly #early = new Map<Request, Promise<Float64Array>>();
  #probes: ReadonlyMap<Request, Float64Array> = new Map();
  #standard: Standard;
  #lastJudgedAt = nowMs();

  constructor(session: Session, settings: Settings, selection: Selection) {
    this.#session = session;
    this.#settings = settings;
    this.#selection = selection;
    this.#dispatcher = new Dispatcher(session, settings, selection);
    this.#tallies = talliesFor(selection);
    this.#standard = { profile: UNIDENTIFIED, depth: settings.depth };
  }

  /** Starts the port, and finds out where its draws come from. */
  async identifyDraws(): Promise<DrawProfile> {
    const { onProgress, replay, depth, seed } = this.#settings;
    onProgress("starting the port");
    await this.#session.start();
    // A finding's requests were made for a fresh process, so nothing goes before them.
    for (const { check, requests } of replay?.findings ?? []) {
      for (const request of requests) this.#early.set(request, this.#dispatcher.askFor(check)(request));
    }
    await Promise.allSettled(this.#early.values());
    if (!functionsOf(this.#selection).includes("simulate")) return UNIDENTIFIED;

    const { result, errors, answers } = await watch(this.#dispatcher.askFor(CONVERSATION.id), (ask) =>
      identifyDraws(ask, depth, seed),
    );
    this.#probes = answers;
    for (const error of errors) {
      const { request } = error.details;
      // Only `random` is optional.
      if (!request || (request.name === "random" && error.trouble === "unsupported")) continue;
      this.#failConversation(failureOf(error), request);
    }
    return result ?? UNIDENTIFIED;
  }

  async runChecks(profile: DrawProfile): Promise<RunRecord> {
    const session = this.#session;
    const settings = this.#settings;
    this.#standard = { ...this.#standard, profile };
    const isSelected = (id: string): boolean => this.#selection.has(id);
    const context: Context = { settings, profile, seen: this.#seen, restarts: session.port.restarts, isSelected };
    await Promise.all((settings.replay?.findings ?? []).map((finding) => this.#replay(finding)));
    const probesAudited = this.#audit(this.#probes, new Map());
    for (const [request, answer] of this.#probes) this.#seen.noteAnswer(request, answer);

    for (const phase of PHASES) {
      const checks = CHECKS.filter((check) => (check.phase ?? "main") === phase && this.#selection.has(check.id));
      if (phase === "second start" && checks.some((check) => !check.skip?.(context))) await session.finish();
      await this.#runPhase(checks, context);
      await probesAudited;
    }
    await session.finish();
    this.#closeConversation();
    return {
      settings,
      functions: functionsOf(this.#selection),
      standard: this.#standard,
      tallies: this.#tallies,
      failed: this.#failures.all,
      coverage: this.#coverage,
      leftOut: this.#dispatcher.leftOut,
      missesEcho: this.#dispatcher.missesEcho,
      warnings: [...session.warnings],
      isCutShort: session.stoppedBy !== undefined,
    };
  }

  async #runPhase(checks: readonly Check[], context: Context): Promise<void> {
    const { isBatch } = this.#session.port;
    const window = isBatch ? WINDOW.batch : WINDOW.pipe;
    const underWay: { cost: number; judged: Promise<Judged> }[] = [];
    let load = 0;
    const recordUntil = async (most: number): Promise<void> => {
      while (underWay.length > 0 && load > most) {
        const [{ cost, judged }] = underWay.splice(0, 1);
        this.#record(await judged);
        load -= cost;
      }
    };
    const started: string[] = [];
    const reasons = new Map<string, string>();

    for (const check of checks) {
      if (this.#session.stoppedBy) break;
      const { id } = check;
      const position = [...this.#selection.keys()].indexOf(id);
      this.#settings.onProgress(`${id} (${position + 1} of ${this.#selection.size})`);
      started.push(id);
      const reason = check.skip?.(context);
      if (reason) reasons.set(id, reason);
      // Where a replayed finding is still there, its check has nothing to add.
      const hasFailed = this.#settings.replay && this.#tally(id).verdict === "wrong";
      for (const testCase of reason || hasFailed ? [] : check.cases(context)) {
        if (this.#session.stoppedBy) {
          this.#dispatcher.cutShort.add(id);
          break;
        }
        const leftOut = this.#dispatcher.setAside(id, testCase.request);
        if (leftOut) {
          reasons.set(id, leftOut);
          continue;
        }
        const cost = Math.max(costOfCase(testCase), isBatch ? 0 : LEAST_COST);
        underWay.push({ cost, judged: this.#judge(id, testCase) });
        load += cost;
        if (load > window) await recordUntil(window);
      }
    }
    await recordUntil(-1);
    for (const id of started) {
      const tally = this.#tally(id);
      tally.isFinished = !this.#dispatcher.cutShort.has(id);
      const isEmpty = tally.isFinished && tally.cases === 0 && tally.verdict === "exact" && id !== CONVERSATION.id;
      if (isEmpty) tally.skipped = reasons.get(id) ?? "the options leave it no case";
    }
  }

  #tally(id: string): Tally {
    return this.#tallies.get(id) as Tally;
  }

  /** `known` holds answers that need not be asked for again. */
  async #attempt(
    check: string,
    testCase: Case,
    known: ReadonlyMap<Request, Float64Array | Promise<Float64Array>>,
    predictions: Map<Request, Prediction>,
  ): Promise<Judged> {
    const { depth } = this.#settings;
    let history = this.#session.history;
    let first: Request | undefined;
    const askPort = this.#dispatcher.askFor(check, () => first !== undefined);
    const ask: Ask = async (request) => {
      // A law makes further requests from its input, and those may go too far.
      if (testCase.kind === "law" && !isWithinDepth(request, depth))
        throw new PortError("left-out", "beyond the depth");
      try {
        return await (known.get(request) ?? askPort(request));
      } finally {
        if (!first) [first, history] = [request, this.#session.history];
      }
    };
    const onPrediction = (run: Request, prediction: Prediction): unknown => predictions.set(run, prediction);
    const result = await attempt(testCase, ask, { ...this.#standard, onPrediction });
    // A request that ended the process is not in its history, which stops just before it.
    const hasEnded = result.failure?.trouble === "crash" || result.failure?.trouble === "killed";
    const before = (): Request[] =>
      hasEnded ? history : history.slice(0, Math.max(history.lastIndexOf(first as Request), 0));
    return { ...result, check, testCase, history: before };
  }

  async #judge(check: string, testCase: Case): Promise<Judged> {
    const predictions = new Map<Request, Prediction>();
    const judged = await this.#attempt(check, testCase, this.#early, predictions);
    // The answers of a second start are those of the first, which have been compared already.
    const isCompared = testCase.kind === "compare" || testCase.kind === "replay" || testCase.kind === "second start";
    const isSpotless = !judged.failure || judged.failure.trouble === "left-out";
    if (!isCompared && isSpotless) await this.#audit(judged.answers, predictions);
    this.#coverage.noteCase(judged.answers, predictions);
    return judged;
  }

  /**
   * A law or a probe looks at one side of an answer only. So that no wrong answer goes unseen, each is also compared
   * with the reference, on behalf of the check that compares its kind.
   */
  async #audit(answers: ReadonlyMap<Request, Float64Array>, predictions: Map<Request, Prediction>): Promise<void> {
    const audited = [...answers.keys()].filter((request) => this.#selection.has(auditorOf(functionOf(request))));
    const all = audited.map((request) =>
      this.#attempt(auditorOf(functionOf(request)), { kind: "compare", request }, answers, predictions),
    );
    for (const judged of await Promise.all(all)) this.#noteFailure(judged, "audit");
  }

  async #replay(stored: StoredFinding): Promise<void> {
    const request = stored.requests.at(-1);
    if (!request || !this.#selection.has(stored.check)) return;
    this.#record(await this.#judge(stored.check, { kind: "replay", request, stored }));
  }

  #record(judged: Judged): void {
    const tally = this.#tally(judged.check);
    const now = nowMs();
    tally.seconds += (now - this.#lastJudgedAt) / 1000;
    this.#lastJudgedAt = now;
    const trouble = judged.failure?.trouble;
    if (trouble !== "left-out" && trouble !== "not-sent") tally.cases++;
    for (const [request, answer] of judged.answers) this.#seen.noteAnswer(request, answer);
    this.#noteFailure(judged, "case");
  }

  #noteFailure(judged: Judged, origin: "case" | "audit"): void {
    const { check, failure } = judged;
    if (!failure || failure.trouble === "left-out") return;
    const tally = this.#tally(check);
    if (failure.trouble === "not-sent") {
      tally.isFinished = false;
      return;
    }
    tally.verdict = worst([tally.verdict, failure.verdict]);
    this.#seen.noteFailure(failure);
    this.#failures.add({ ...judged, failure }, origin);
  }

  #failConversation(failure: Failure, request: Request): void {
    const history = this.#session.history;
    const testCase: Case = { kind: "compare", request };
    this.#noteFailure(
      { check: CONVERSATION.id, testCase, failure, answers: new Map(), history: () => history },
      "case",
    );
  }

  /** Settles the check of the conversation, which lasts as long as the port does. */
  #closeConversation(): void {
    const { stoppedBy } = this.#session;
    const own = this.#tally(CONVERSATION.id);
    const others = [...this.#tallies.values()].filter((tally) => tally !== own);
    const request = stoppedBy?.details.request ?? MEAN_GREETING;
    own.cases = Math.max(own.cases, 1);
    if (stoppedBy?.trouble === "surplus") {
      // Answers may have been taken for those to other requests, so neither a pass nor a failure means anything.
      for (const tally of this.#tallies.values()) if (!tally.skipped) tally.verdict = "unchecked";
      this.#failures.clear();
    }
    if (stoppedBy?.trouble === "surplus" || stoppedBy?.trouble === "broken") {
      own.isFinished = true;
      this.#failConversation(failureOf(stoppedBy), request);
    } else if (others.length > 0 && others.every(({ skipped }) => skipped)) {
      const message = "No selected check applies to this port. Select others.";
      this.#failConversation(failureOf(new PortError("broken", message)), request);
    }
  }
}
