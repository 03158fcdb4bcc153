// The findings so far, the checks that each accounts for, and the parts that they hide.
import type { FunctionName } from "../../model/functions.ts";
import { CHANGES_INPUT } from "../../port/connection.ts";
import { functionOf } from "../../port/request.ts";
import { GUARDS } from "../causes/guards.ts";
import type { FailedCase } from "../checks/failure-log.ts";
import { deciding } from "../judge/failure.ts";
import type { Finding, PartId } from "../report.ts";
import { lastPartOf, PART, PARTS, type Part } from "./parts.ts";
import type { Witness } from "./witness.ts";
import type { Examined } from "./worded.ts";

export class Findings {
  readonly faulty = new Set<PartId>();
  /** The parts of which nothing can be said. */
  readonly hidden = new Set<PartId>();
  /** The parts that are no longer looked at. */
  readonly #closed = new Set<PartId>();
  #examined: Examined[] = [];
  readonly #failed: readonly FailedCase[];

  constructor(failed: readonly FailedCase[]) {
    this.#failed = failed;
  }

  /** In the order of the parts, behind those that have none. Each has the checks that fell short for its reason. */
  get all(): Finding[] {
    const place = ({ finding }: Examined): number => PARTS.findIndex(({ id }) => id === finding.part);
    const sorted = this.#examined.toSorted((a, b) => place(a) - place(b));
    const checks = new Map(sorted.map((one) => [one, new Set([one.finding.check])]));
    for (const failed of this.#failed) for (const one of this.#behind(failed)) checks.get(one)?.add(failed.check);
    return sorted.map((one) => ({ ...one.finding, checks: [...(checks.get(one) ?? [])] }));
  }

  isOpen({ id }: Part): boolean {
    return !this.#closed.has(id);
  }

  /** Whether the model predicts a part: it is sound so far, or its cause is built in. */
  isModelled(part: Part): boolean {
    const isNamed = ({ witness, model, finding }: Examined): boolean =>
      witness.part === part && (model !== undefined || GUARDS.some(({ id }) => id === finding.cause));
    return this.isOpen(part) || this.#examined.some(isNamed);
  }

  isOpenFunction(name: FunctionName): boolean {
    return PARTS.some((part) => part.of === name && this.isOpen(part));
  }

  /** Whether some finding may be the reason for a failure of this function. */
  covers(name: FunctionName): boolean {
    return !this.isOpenFunction(name) || this.#of(name).length > 0;
  }

  hasFindingIn(part: Part): boolean {
    return this.#examined.some(({ witness }) => witness.part === part);
  }

  /** Whether this is the only part of its function with a finding. */
  isOnlyIn(part: Part): boolean {
    return this.#of(part.of).every(({ witness }) => witness.part === part);
  }

  hide(parts: readonly PartId[]): void {
    for (const id of parts) {
      this.hidden.add(id);
      this.#closed.add(id);
    }
  }

  add(examined: Examined): void {
    const { finding, witness, model } = examined;
    const { part, failure } = witness;
    if (part && finding.cause && this.blameOnCause(finding.cause, part)) return;
    this.#examined.push(examined);
    if (part) this.faulty.add(part.id);
    // With its changes overlooked, a port's answers can be judged like any other's.
    if (finding.cause === CHANGES_INPUT) return;
    if (part) {
      this.#closed.add(part.id);
      // A summary rounds as its fields do, and rounding that varies cannot be told from theirs.
      if (finding.verdict === "close" && part.of !== "simulate") this.hide(["summary"]);
      if (model || GUARDS.some(({ id }) => id === finding.cause)) return;
      this.hide(part.hides);
      // A statistic is looked at last. What was seen behind its part and has no name may be its doing.
      const isDoubtful = ({ finding: { cause, part: id } }: Examined): boolean =>
        !cause && id !== null && part.hides.includes(id);
      for (const { witness } of this.#examined.filter(isDoubtful))
        if (witness.part) this.faulty.delete(witness.part.id);
      this.#examined = this.#examined.filter((one) => !isDoubtful(one));
      return;
    }
    // Numbers pass through text for every function, and a port that wears out fails on any request.
    const isEverywhere = failure.trouble
      ? failure.requests.length > 1
      : finding.cause !== null && failure.stage !== "state";
    const name = functionOf(deciding(failure));
    const spoilsSummary = failure.stage === "state" && name !== "simulate";
    const isSpoilt = ({ of }: Part): boolean => isEverywhere || of === name || (spoilsSummary && of === "summarize");
    this.hide(PARTS.filter(isSpoilt).map(({ id }) => id));
  }

  /** Where a cause has its finding already, puts one more part down to it. */
  blameOnCause(cause: string, part: Part): boolean {
    if (!this.#examined.some(({ finding }) => finding.cause === cause)) return false;
    this.faulty.add(part.id);
    this.#closed.add(part.id);
    return true;
  }

  /** A summary that gets no answer is put down to a `percentile` or a `mean` that has the same trouble. */
  blameOnFields({ failure }: Witness): boolean {
    const isSame = ({ witness }: Examined): boolean =>
      !witness.part && witness.request.name !== "summarize" && witness.failure.trouble === failure.trouble;
    if (!this.#of("summarize").some(isSame)) return false;
    this.hidden.add(PART.summary.id);
    return true;
  }

  /** The findings in a function, and for a summary those in its fields as well. */
  #of(name: FunctionName): Examined[] {
    return this.#examined.filter(({ witness }) => {
      const own = functionOf(witness.request);
      return own === name || (name === "summarize" && own !== "simulate");
    });
  }

  /** The findings that a failed case may have met. Where it can have met none, the first of its function. */
  #behind({ failure }: FailedCase): Examined[] {
    const request = deciding(failure);
    const own = this.#of(functionOf(request));
    const mayHaveMet = ({ finding, witness: { part } }: Examined): boolean => {
      const guard = GUARDS.find(({ id }) => id === finding.cause);
      if (guard) return guard.covers(request);
      if (part === PART.delivery) return lastPartOf(request) === part;
      return part?.of !== "simulate" || part.isolate(request) !== undefined;
    };
    const met = own.filter(mayHaveMet);
    return met.length > 0 ? met : (own.length > 0 ? own : this.#examined).slice(0, 1);
  }
}
