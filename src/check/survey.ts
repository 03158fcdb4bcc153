// The first pass: runs the selected checks, and keeps what failed for a closer look.
import type { Ask } from "../port/connection.ts";
import type { Request } from "../port/request.ts";
import type { Check, Context } from "./check.ts";
import { CHECKS } from "./checks.ts";
import { Coverage } from "./coverage.ts";
import { comparison } from "./judge/compare.ts";
import { answersAtAll, asFlaw, attempt, deciding, type Flaw, type Judge } from "./judge/flaw.ts";
import { identify, type Knowledge, nothingKnown } from "./judge/identify.ts";
import type { Settings } from "./options.ts";
import { CONVERSATION } from "./select.ts";
import type { Session } from "./session.ts";
import { type Verdict, worst } from "./verdict.ts";

export interface Failure {
  readonly check: string;
  readonly request: Request;
  readonly flaw: Flaw;
  /** Missing where the case was a comparison with the reference. */
  readonly judge?: Judge;
  readonly confirmed?: boolean;
  /** The answers that the case got. */
  readonly answers: ReadonlyMap<Request, Float64Array>;
  /** What the process had been sent before. */
  readonly history: () => Request[];
}

export type Outcome = { verdict: Verdict; cases: number } | { skipped: string };

/** Cases sent ahead of their answers. The port works on one while the checker judges the last. */
const BATCH = 1000;
/** Failures kept for each check and verdict. A second fault can hide among many comparisons that a first one fails. */
const KEPT = { comparisons: 100, others: 3 };
/** After this many crashes, more would tell nothing new. */
const MOST_CRASHES = 8;

export class Survey implements Context {
  readonly settings: Settings;
  readonly session: Session;
  readonly coverage = new Coverage();
  readonly outcomes = new Map<string, Outcome>();
  readonly failures: Failure[] = [];
  knowledge: Knowledge = nothingKnown();
  identified = false;
  #crashes = 0;

  constructor(settings: Settings, session: Session) {
    this.settings = settings;
    this.session = session;
  }

  async run(selected: ReadonlySet<string>): Promise<void> {
    this.settings.onProgress("starting the port");
    await this.session.ready();
    this.outcomes.set(CONVERSATION.id, { verdict: "exact", cases: 1 });
    const checks = CHECKS.filter(({ id }) => selected.has(id));
    for (const [i, check] of checks.entries()) {
      this.settings.onProgress(`${check.id} (${i + 1} of ${checks.length})`);
      if (check.needsDraws && !this.identified && !this.#stopped()) await this.#identify();
      if (this.#stopped()) return;
      const skipped = check.skip?.(this);
      if (skipped) this.outcomes.set(check.id, { skipped });
      else await this.#runCheck(check);
    }
  }

  #stopped(): boolean {
    const { hangs, alive, canRestart } = this.session;
    return hangs > 0 || (!alive && (this.#crashes >= MOST_CRASHES || !canRestart));
  }

  /** Runs a step that asks the port without judging it. A missing answer is a failure of check `id`. */
  async #prepare(id: string, step: () => Promise<void>): Promise<Flaw | undefined> {
    await this.session.ready();
    const flaw = await step().then(() => undefined, asFlaw);
    if (!flaw || flaw.trouble === "dropped") return flaw;
    const { log } = this.session;
    const request = deciding(flaw);
    const history = (): Request[] => log.slice(0, log.lastIndexOf(request));
    this.failures.push({ check: id, request, flaw, judge: answersAtAll, answers: new Map(), history });
    this.outcomes.set(id, { verdict: flaw.verdict, cases: 1 });
    return flaw;
  }

  async #identify(withRandom = true): Promise<void> {
    this.identified = true;
    const flaw = await this.#prepare(CONVERSATION.id, async () => {
      this.knowledge = await identify(this.session.ask, withRandom);
    });
    if (flaw && withRandom && flaw.requests.at(-1)?.name === "random" && !this.#stopped()) await this.#identify(false);
  }

  async #runCheck(check: Check): Promise<void> {
    let requests: Request[] = [];
    const unprepared = await this.#prepare(check.id, async () => {
      requests = await check.cases(this);
    });
    if (unprepared) return;
    const own = check.judge?.(this);
    const judge = own ?? comparison({ knowledge: this.knowledge, onPrediction: this.coverage.notePrediction });
    const outcome = { verdict: "exact" as Verdict, cases: 0 };
    const kept = new Map<Verdict, number>();
    this.outcomes.set(check.id, outcome);

    for (let start = 0; start < requests.length && this.session.alive; start += BATCH) {
      const batch = await Promise.all(
        requests.slice(start, start + BATCH).map((request) => this.#judge(judge, request)),
      );
      for (const { flaw, ...rest } of batch) {
        if (flaw?.trouble === "dropped") continue;
        outcome.cases++;
        if (!flaw) continue;
        outcome.verdict = worst([outcome.verdict, flaw.verdict]);
        kept.set(flaw.verdict, (kept.get(flaw.verdict) ?? 0) + 1);
        const room = own || flaw.verdict === "close" ? KEPT.others : KEPT.comparisons;
        if (Number(kept.get(flaw.verdict)) > room && flaw.trouble !== "hang" && flaw.trouble !== "crash") continue;
        this.failures.push({ ...rest, flaw, check: check.id, judge: own, confirmed: check.confirmsItself });
      }
    }
    if (!this.session.alive) this.#crashes++;
  }

  async #judge(judge: Judge, request: Request): Promise<Omit<Failure, "check" | "flaw"> & { flaw?: Flaw }> {
    const { log } = this.session;
    const position = log.length;
    const answers = new Map<Request, Float64Array>();
    const ask: Ask = async (asked) => {
      const answer = await this.session.ask(asked);
      this.coverage.noteAnswer(asked, answer);
      answers.set(asked, answer);
      return answer;
    };
    const flaw = await attempt(judge, ask, request);
    if (!flaw) answers.clear();
    return { request, flaw, answers, history: () => log.slice(0, position) };
  }
}
