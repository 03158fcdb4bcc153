// The second pass: turns failures into findings. Each is put down to a finding that is known already, or is shrunk,
// diagnosed, and confirmed on a fresh process.
import type { Request } from "../../port/request.ts";
import { PLAINEST } from "../cases/runs.ts";
import type { GuardCause } from "../causes/cause.ts";
import { EXPERIMENTS } from "../causes/experiments.ts";
import { attempt, deciding, type Flaw, unlessTrouble } from "../judge/flaw.ts";
import type { Failure, Survey } from "../survey.ts";
import { compareVerdicts } from "../verdict.ts";
import { Bench } from "./bench.ts";
import { diagnose } from "./diagnose.ts";
import { type Explanation, type Lead, leadIn, locate, unexplained } from "./explanation.ts";
import { guardIn, Ledger } from "./ledger.ts";
import { costOf, shrink } from "./shrink.ts";

/** What may be spent, in messages, on failures that look like a finding already made. One may be a second bug. */
const SECOND_LOOKS = 150_000;

export class Investigation {
  readonly ledger = new Ledger();
  readonly #survey: Survey;
  readonly #bench: Bench;
  #explanation: Explanation;
  #secondLooks = SECOND_LOOKS;

  constructor(survey: Survey) {
    this.#survey = survey;
    this.#bench = new Bench(survey.session, survey.failures);
    this.#explanation = { knowledge: survey.knowledge, suspects: [] };
  }

  async run(): Promise<void> {
    const urgency = ({ flaw }: Failure): number => Number(flaw.stage === "state");
    const failures = this.#survey.failures.toSorted(
      (a, b) => compareVerdicts(b.flaw.verdict, a.flaw.verdict) || urgency(b) - urgency(a),
    );
    for (const failure of failures) {
      const { verdict } = failure.flaw;
      // Beside something worse, rounding is of no interest, and nor is it that the port has its own generator.
      const minor = verdict === "close" || (verdict === "equivalent" && !this.#survey.knowledge.hasGoGenerator);
      if (minor && verdict !== failures[0].flaw.verdict) break;
      // A failure that had one cause may have another.
      for (let named = true; named && !this.#bench.hung; ) named = await this.#follow(failure);
    }
  }

  /** Gives true where it named a cause that the model can allow for. */
  async #follow(failure: Failure): Promise<boolean> {
    const { check } = failure;
    const { ledger } = this;
    const found = await this.#leadIn(failure);
    if (!found) return false;
    const lead = { ...found, flaw: await locate(this.#bench.recall, found) };
    if (ledger.absorbs(check, lead.flaw)) return false;
    this.#survey.settings.onProgress(`shrinking a failure of ${check}`);

    const small = await this.#shrink(lead);
    const guard = await this.#guardBehind(small);
    if (!guard && (await this.#name(check, small))) return true;
    if (!guard && ledger.repeats(check, lead.flaw, small.flaw)) return false;

    const flaw = await this.#confirm(small, lead, failure);
    if (guard && flaw.stage !== "state") ledger.addGuard(check, flaw, guard);
    else await this.#addByExperiment(check, flaw);
    return false;
  }

  /** Settles the failures that need no new request, and gives a lead for the others. */
  async #leadIn(failure: Failure): Promise<Lead | undefined> {
    const { check, flaw } = failure;
    const { ledger } = this;
    if (ledger.covers(check, flaw)) return undefined;
    if (failure.confirmed || flaw.trouble === "unsupported") {
      ledger.add(check, flaw);
      return undefined;
    }
    const familiar =
      ledger.unnamedLike(flaw) ??
      ("samples" in deciding(flaw) && costOf(deciding(flaw)) > 5000 ? ledger.namedLike(flaw) : undefined);
    if (familiar && !flaw.cause && !guardIn(flaw)) {
      const cost = costOf(deciding(flaw));
      if (cost > this.#secondLooks) return ledger.blame(familiar, check);
      this.#secondLooks -= cost;
    }
    const lead = await leadIn(this.#bench.recall, this.#explanation, failure);
    return lead ?? ledger.blame(ledger.namedLike(flaw), check);
  }

  async #shrink(lead: Lead): Promise<Lead> {
    const { judge, flaw } = lead;
    if (flaw.trouble === "hang") return lead;
    // State builds up in a process that is being searched, so the plainest requests get a fresh one each.
    for (const request of flaw.stage === "state" ? PLAINEST : []) {
      if ("samples" in request !== "samples" in lead.request) continue;
      const plain = await this.#bench.afresh(judge, { ...lead.request, ...request });
      if (plain?.stage === "state") return { judge, request: { ...lead.request, ...request }, flaw: plain };
    }
    // A fault with no name cannot be allowed for, so the search must be kept from sliding into it.
    const keepsStage = this.ledger.unnamedLike(flaw) !== undefined;
    const small = await shrink(lead, async (request) => {
      const other = await this.#bench.judge(judge, request);
      if (other?.verdict !== flaw.verdict || other.trouble !== flaw.trouble || other.cause !== flaw.cause)
        return undefined;
      const { stage } = keepsStage ? await locate(this.#bench.recall, { request, flaw: other, judge }) : flaw;
      return stage === flaw.stage ? other : undefined;
    });
    return { ...small, judge, flaw: await locate(this.#bench.recall, { ...small, judge }) };
  }

  /** The guard that is missing, where the witness and its relatives fail with the guarded value and pass without. */
  async #guardBehind({ request, flaw, judge }: Lead): Promise<GuardCause | undefined> {
    const guard = guardIn(flaw);
    if (!guard || flaw.cause || flaw.verdict !== "wrong" || flaw.trouble === "hang" || flaw.stage === "state")
      return undefined;
    const fails = async (one: Request): Promise<boolean> => (await this.#bench.judge(judge, one))?.verdict === "wrong";
    const varies = request.name === "simulate" && request.count > 0;
    const relatives = varies ? [4, 5].map((seed) => ({ ...request, seed, count: 40 })) : [];
    for (const one of relatives) if (!(await fails(one))) return undefined;
    for (const one of [request, ...relatives]) if (await fails(guard.apply(one) ?? one)) return undefined;
    return guard;
  }

  /** Looks for causes in the catalogue, and gives each a finding with a witness of its own. */
  async #name(check: string, { flaw }: Lead): Promise<boolean> {
    const { recall } = this.#bench;
    const diagnosis = await diagnose(recall, this.#explanation, flaw);
    if (!diagnosis) return false;
    const { explanation, found } = diagnosis;
    for (const { suspect, shownBy } of found) {
      const others = explanation.suspects.filter((other) => other !== suspect);
      const judge = unexplained({ ...explanation, suspects: others }, flaw.verdict);
      let confirmed: Flaw | undefined;
      for (const request of [deciding(flaw), ...shownBy]) {
        const start = await attempt(judge, recall, request);
        if (start?.verdict !== flaw.verdict) continue;
        const small = await this.#shrink({
          request,
          flaw: await locate(recall, { request, flaw: start, judge }),
          judge,
        });
        if ((await this.#bench.afresh(judge, small.request))?.verdict === flaw.verdict) confirmed = small.flaw;
        break;
      }
      if (!confirmed) return false;
      this.ledger.add(check, confirmed, suspect.cause);
    }
    this.#explanation = explanation;
    return true;
  }

  /** The flaw as a fresh process shows it: shrunk if it can, else as found, else with the history that it needs. */
  async #confirm(small: Lead, lead: Lead, failure: Failure): Promise<Flaw> {
    for (const { request, flaw, judge } of small.request === lead.request ? [small] : [small, lead]) {
      const again = await this.#bench.afresh(judge, request);
      if (again?.verdict !== flaw.verdict) continue;
      return flaw.stage === "delivery" && again.index === flaw.index
        ? { ...again, stage: flaw.stage, message: flaw.message }
        : again;
    }
    return this.#bench.hung ? small.flaw : this.#bench.withHistory(lead, failure.history());
  }

  async #addByExperiment(check: string, flaw: Flaw): Promise<void> {
    const { session, hung } = this.#bench;
    const open = flaw.verdict === "wrong" && !flaw.trouble && !flaw.cause && !hung;
    for (const experiment of open ? EXPERIMENTS : []) {
      if (!experiment.stages.includes(flaw.stage) || (flaw.stage === "state" && "samples" in deciding(flaw))) continue;
      await session.ready();
      const proved = await unlessTrouble(experiment.proves(session));
      if (proved) return this.ledger.add(check, flaw, experiment, experiment.stages);
    }
    this.ledger.add(check, flaw);
  }
}
