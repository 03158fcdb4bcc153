// From what the checks saw to their results and the verdict. Nothing else decides either.
import type { FunctionName } from "../model/functions.ts";
import { FAILS_AT_EXIT, PortError } from "../port/connection.ts";
import type { Check } from "./checks/check.ts";
import { conversationFailure, type FailedCase } from "./checks/failure-log.ts";
import type { Outcome, Tally } from "./checks/outcome.ts";
import type { Plan } from "./checks/plan.ts";
import { CHECKS } from "./checks/table.ts";
import { CONVERSATION_CHECK, missingComparison, selectedFunctions } from "./plan/selection.ts";
import type { CheckResult } from "./report.ts";
import { meets, type Requirement, type Verdict, worst } from "./verdict.ts";

const NOT_SELECTED = "not selected";
const NOT_REACHED = "the run stopped before its end";

export interface Settled {
  readonly verdict: Verdict;
  readonly checks: CheckResult[];
  /** The functions that were asked for, and of which no answer was compared with the reference. */
  readonly uncompared: FunctionName[];
  /** The failures that the verdict rests on. */
  readonly failed: readonly FailedCase[];
}

function resultOf({ id, title }: Check, tally: Tally | undefined, require: Requirement): CheckResult {
  const skipped = tally ? tally.skipped : NOT_SELECTED;
  if (!tally || (skipped && tally.verdict === "exact"))
    return { id, title, status: "skipped", verdict: null, cases: 0, reason: skipped };
  const verdict = tally.isFinished ? tally.verdict : worst([tally.verdict, "unchecked"]);
  const status = meets(verdict, require) ? "passed" : "failed";
  const result: CheckResult = { id, title, status, verdict, cases: tally.cases };
  return verdict === "unchecked" && !tally.isFinished ? { ...result, reason: NOT_REACHED } : result;
}

/** The result of every check. One that has no tally was not selected. */
export function resultsOf(tallies: ReadonlyMap<string, Tally>, require: Requirement): CheckResult[] {
  return CHECKS.map((check) => {
    const tally = tallies.get(check.id);
    return Object.defineProperty(resultOf(check, tally, require), "seconds", { value: tally?.seconds });
  });
}

/** Why a run that went to its end still shows too little to pass. */
function lackOfEvidence({ settings }: Plan, { tallies }: Outcome, uncompared: FunctionName[]): string | undefined {
  const others = [...tallies].filter(([id]) => id !== CONVERSATION_CHECK).map(([, tally]) => tally);
  if (others.some(({ isFinished, verdict }) => !isFinished || !meets(verdict, settings.require))) return undefined;
  if (others.length > 0 && others.every(({ skipped }) => skipped)) {
    return "No selected check applies to this port. Select others.";
  }
  return missingComparison(settings, uncompared);
}

/** What is held against the conversation as a whole, which lasts as long as the port does. */
function failuresOfConversation(plan: Plan, outcome: Outcome, uncompared: FunctionName[]): FailedCase[] {
  const { stoppedBy, failedAtExit } = outcome;
  const failures: FailedCase[] = [];
  if (failedAtExit && !plan.settings.allow.includes(FAILS_AT_EXIT)) failures.push(failedAtExit);
  // A skipped answer has been held against its own check.
  if (stoppedBy && stoppedBy.failure.errorKind !== "skipped") failures.push(stoppedBy);
  const lack = stoppedBy ? undefined : lackOfEvidence(plan, outcome, uncompared);
  if (lack) failures.push(conversationFailure(new PortError("broken", lack), []));
  return failures;
}

export function settleVerdict(plan: Plan, outcome: Outcome): Settled {
  const uncompared = selectedFunctions(plan.selection).filter((name) => !outcome.compared.has(name));
  const ofConversation = failuresOfConversation(plan, outcome, uncompared);
  // After a surplus answer, answers may have been taken for those to other requests. So neither a pass nor a failure
  // means anything.
  const surplus = ofConversation.filter(({ failure }) => failure.errorKind === "surplus");
  const tallies = new Map(
    [...outcome.tallies].map(([id, tally]): [string, Tally] => {
      if (surplus.length > 0 && !tally.skipped) return [id, { ...tally, verdict: "unchecked" }];
      const more = id === CONVERSATION_CHECK ? ofConversation.map(({ failure }) => failure.verdict) : [];
      return [id, { ...tally, verdict: worst([tally.verdict, ...more]) }];
    }),
  );
  const checks = resultsOf(tallies, plan.settings.require);
  return {
    verdict: worst(checks.flatMap(({ verdict }) => verdict ?? [])),
    checks,
    uncompared,
    failed: surplus.length > 0 ? surplus : [...outcome.failed, ...ofConversation],
  };
}
