// The loop over the parts, in the order in which data flows through the port. Each gets one finding at most.
import { FUNCTION_NAMES, type FunctionName } from "../../model/functions.ts";
import { CHANGES_INPUT } from "../../port/connection.ts";
import { functionOf, type SimulateRequest } from "../../port/request.ts";
import type { GuardCause } from "../causes/cause.ts";
import { GUARDS } from "../causes/guards.ts";
import type { FailedCase } from "../checks/failure-log.ts";
import { costOfCase } from "../judge/case.ts";
import { deciding } from "../judge/failure.ts";
import { knowsDraws } from "../judge/profile.ts";
import { NUMBER_TEXT } from "../judge/statistics.ts";
import type { Verdict } from "../verdict.ts";
import type { Examiner } from "./examine.ts";
import { asFound, Finder, guardsOn, isCuredBy, nearestFirst } from "./find.ts";
import { toFinding } from "./finding.ts";
import { Findings } from "./findings.ts";
import { APART, sameDrawsOnAnyStreams } from "./generator.ts";
import { type Model, misprediction, standardOf } from "./model.ts";
import { fieldsOf, lastPartOf, PART, PARTS, spaced } from "./parts.ts";
import type { Retester } from "./retester.ts";
import { locate, retest, type Witness } from "./witness.ts";
import type { Examined } from "./worded.ts";

/** How many witnesses are tried, where the first may owe its failure to a fault that is known. */
const MOST_GUARDED = 8;
const MOST_STATISTICS = 8;

export const functionIn = ({ failure }: Pick<FailedCase, "failure">): FunctionName => functionOf(deciding(failure));

export class Explainer {
  readonly found: Findings;
  readonly #failed: readonly FailedCase[];
  readonly #verdict: Verdict;
  readonly #retester: Retester;
  readonly #examiner: Examiner;
  #model: Model;
  #finder: Finder;

  /** Explains the failures that have this verdict. */
  constructor(failed: readonly FailedCase[], verdict: Verdict, model: Model, retester: Retester, examiner: Examiner) {
    this.#failed = failed.filter(({ failure }) => failure.verdict === verdict);
    this.#verdict = verdict;
    this.#model = model;
    this.#retester = retester;
    this.#examiner = examiner;
    this.#finder = new Finder(this.#failed, verdict, model, retester);
    this.found = new Findings(this.#failed);
  }

  get model(): Model {
    return this.#model;
  }

  async explain(): Promise<void> {
    await this.#selfEvident();
    for (const name of FUNCTION_NAMES) {
      await this.#stateAndProcess(name);
      if (name === "simulate") await this.#streams();
      await this.#parts(name, false);
      if (!this.found.covers(name)) await this.#parts(name, true);
      await this.#laws(name);
    }
    await this.#guards();
    // Whatever else happens, a function that failed has a finding.
    for (const witness of this.#witnesses(() => true)) {
      if (!this.found.covers(functionIn(witness))) this.#add(await this.#examiner.examine([witness], this.#model));
    }
  }

  #witnesses(isWanted: (failed: FailedCase) => boolean): Witness[] {
    return nearestFirst(this.#failed.filter(isWanted).map((failed) => asFound(failed, this.#model)));
  }

  #add(examined: Examined): void {
    this.found.add(examined);
    if (!examined.model) return;
    this.#model = examined.model;
    this.#finder = new Finder(this.#failed, this.#verdict, this.#model, this.#retester);
  }

  /** A changed input or a lost bit shows in the answer itself, and would get in the way of every other search. */
  async #selfEvident(): Promise<void> {
    const all = this.#witnesses(({ failure }) => failure.cause === CHANGES_INPUT || failure.cause === NUMBER_TEXT);
    // A summary is made of the other two, so they come first.
    const witness = all.find(({ request }) => request.name !== "summarize") ?? all.at(0);
    if (!witness) return;
    const isOfInput = witness.failure.cause === CHANGES_INPUT;
    const part = isOfInput && "samples" in witness.request ? lastPartOf(witness.request) : undefined;
    this.found.add(await this.#examiner.examine([{ ...witness, part }], this.#model));
    this.#retester.overlooksChanges = isOfInput;
  }

  async #stateAndProcess(name: FunctionName): Promise<void> {
    const all = this.#witnesses(({ failure, testCase }) => {
      const isOfState = failure.stage === "state" && testCase.kind !== "second start";
      const isOrdinary = guardsOn(deciding(failure), failure).length === 0 && failure.cause !== CHANGES_INPUT;
      return functionOf(deciding(failure)) === name && (isOfState || (failure.trouble !== undefined && isOrdinary));
    });
    // State spoils every answer, so it may be behind the other troubles.
    const witness = all.find(({ failure }) => failure.stage === "state") ?? all.at(0);
    if (!witness || !this.found.isOpenFunction(name)) return;
    if (name === "summarize" && this.found.blameOnFields(witness)) return;
    const { request, failure } = witness;
    const fields =
      request.name === "summarize" && failure.trouble && failure.trouble !== "hang" ? fieldsOf(request) : [];
    const ofFields = await Promise.all(fields.map((field) => retest(witness, this.#retester.recall, field)));
    this.#add(await this.#examiner.examine([ofFields.find(Boolean) ?? witness], this.#model));
    if (name === "summarize") this.found.blameOnFields(witness);
  }

  async #parts(name: FunctionName, areSlight: boolean): Promise<void> {
    for (const part of PARTS) {
      if (part.of !== name || !this.found.isOpen(part)) continue;
      const witnesses = await this.#finder.witnessesAgainst(part, areSlight);
      if (witnesses.length > 0) this.#add(await this.#examiner.examine(witnesses, this.#model));
    }
  }

  /** Draws that change with the streams would pass for a fault in any later part. */
  async #streams(): Promise<void> {
    const [first] = this.#witnesses((failed) => functionIn(failed) === "simulate" && !failed.failure.trouble);
    if (!first || this.#verdict !== "wrong" || !this.found.isOpen(PART.generator)) return;
    const test = sameDrawsOnAnyStreams;
    const results = await Promise.all([1, 2].map((streams) => test(this.#retester.recall, { ...APART, streams })));
    const failure = results.find((one) => one !== undefined);
    const again = failure && (await this.#retester.afresh([], () => test(this.#retester.ask, deciding(failure))));
    if (!again) return;
    const witness = { ...first, request: deciding(again), failure: again, test, part: PART.generator };
    this.#add({ witness, finding: toFinding(witness) });
  }

  /** Some faults break a law or a statistic, though no single number is wrong. */
  async #laws(name: FunctionName): Promise<void> {
    const isOfState = ({ failure }: Witness): number => Number(failure.stage === "state");
    const all = this.#witnesses((failed) => functionIn(failed) === name)
      .filter(({ isByLaw, failure }) => isByLaw && guardsOn(deciding(failure), failure).length === 0)
      .sort((a, b) => isOfState(a) - isOfState(b) || costOfCase(a.origin.testCase) - costOfCase(b.origin.testCase));
    if (all.length === 0 || !this.found.isOpenFunction(name)) return;
    if (!this.found.covers(name)) await this.#examineLaw(all[0]);
    const statistics = all.filter(
      ({ origin, request }) => origin.check.startsWith("statistics/") && lastPartOf(request) !== PART.delivery,
    );
    if (statistics.length > 0) await this.#statisticsBesideFindings(statistics.slice(0, MOST_STATISTICS));
  }

  async #examineLaw(witness: Witness): Promise<void> {
    const located = witness.failure.stage === "state" ? witness : await locate(witness, this.#retester.recall);
    if (!located || (located.part && !this.found.isOpen(located.part))) return;
    this.#add(await this.#examiner.examine([located], this.#model));
  }

  /** A statistic knows nothing of the model, so the faults that are known may be all that it sees, or may not. */
  async #statisticsBesideFindings(statistics: readonly Witness[]): Promise<void> {
    const { recall } = this.#retester;
    // Far apart, the messages are out of the reach of a fault in their delivery.
    const apart = statistics.map(async (witness) => {
      const request = spaced(witness.request as SimulateRequest, witness.failure.actual ?? []);
      const failure = await witness.test(recall, request);
      return failure?.verdict === "wrong" && !failure.trouble ? [{ ...witness, request, failure }] : [];
    });
    const left = this.found.hasFindingIn(PART.delivery) ? (await Promise.all(apart)).flat() : statistics;
    if (left.length === 0) return;
    if (this.found.isOnlyIn(PART.delivery)) {
      await this.#examineLaw(left[0]);
    } else if (this.found.isOpen(PART.retransmission)) {
      const named = await this.#examiner.name([{ ...left[0], part: PART.retransmission }], this.#model);
      if (named) this.#add(named);
    }
    const misses = await Promise.all(left.map(({ failure }) => misprediction(this.#model, recall, deciding(failure))));
    const isPredicted = knowsDraws(standardOf(this.#model).profile) && !misses.some(Boolean);
    if (!isPredicted) this.found.hide(["generator", "jitter", "retransmission"]);
  }

  /** A guard gets a finding where its request passes once it is applied, and its part is sound on ordinary values. */
  async #guards(): Promise<void> {
    const troubled = this.#witnesses(({ failure }) => failure.trouble !== undefined && failure.cause === undefined);
    const all = nearestFirst([...troubled, ...(await this.#finder.guarded())]);
    for (const guard of GUARDS) {
      for (const name of FUNCTION_NAMES) {
        // With a second guarded value, it would be open which of them the port gets wrong.
        const own = all.filter(({ request, failure }) => {
          const guards = guardsOn(request, failure);
          return functionOf(request) === name && guards.length === 1 && guards[0] === guard;
        });
        const part = own.length > 0 && (guard.part ? PART[guard.part] : lastPartOf(own[0].request));
        if (!part || !this.found.isOpen(part)) continue;
        const some = own.slice(0, own[0].failure.trouble ? 1 : MOST_GUARDED);
        const shows = await Promise.all(some.map((witness) => this.#showsLackOf(guard, witness)));
        const witness = some.find((_, i) => shows[i]);
        if (!witness || this.found.blameOnCause(guard.id, part)) continue;
        this.#add(await this.#examiner.examine([{ ...witness, part }], this.#model, guard));
      }
    }
  }

  async #showsLackOf(guard: GuardCause, witness: Witness): Promise<boolean> {
    const { recall } = this.#retester;
    if (!(await isCuredBy(guard, witness, recall))) return false;
    // A fault with no name in another part may depend on the guarded value too.
    if (witness.request.name === "summarize")
      return [PART.percentile, PART.mean].every((one) => this.found.isModelled(one));
    if (witness.failure.trouble) return true;
    const part = (await locate(witness, recall))?.part;
    return part !== undefined && this.found.isModelled(part);
  }
}
