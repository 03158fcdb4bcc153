// Turns what the checks observed (the `Outcome`) into each check's result and the overall verdict. No other file
// decides either.
import type { FunctionName } from "../model/functions.ts";
import { FAILS_AT_EXIT, PortError } from "../port/connection.ts";
import type { Check } from "./checks/check.ts";
import { conversationFailure, type FailedCase } from "./checks/failure-log.ts";
import type { Outcome, Tally } from "./checks/outcome.ts";
import type { Plan } from "./checks/plan.ts";
import { CHECKS } from "./checks/table.ts";
import { PROTOCOL_CHECK_ID, selectedFunctions, whyRequireUnmet } from "./plan/selection.ts";
import type { CheckResult, Report } from "./report.ts";
import { isAtLeast, type Requirement, worstVerdict } from "./verdict.ts";

const NOT_SELECTED = "not selected";
const NOT_REACHED = "the run stopped before its end";

export interface Settled extends Pick<Report, "verdict" | "checks" | "uncompared"> {
  /** The failures that the verdict rests on. */
  readonly failed: readonly FailedCase[];
}

function toResult({ id, title }: Check, tally: Tally | undefined, require: Requirement): CheckResult {
  const skipped = tally ? tally.skipped : NOT_SELECTED;
  if (!tally || (skipped && tally.verdict === "exact"))
    return { id, title, status: "skipped", verdict: null, cases: 0, reason: skipped };
  const verdict = tally.isFinished ? tally.verdict : worstVerdict([tally.verdict, "unchecked"]);
  const status = isAtLeast(verdict, require) ? "passed" : "failed";
  const result: CheckResult = { id, title, status, verdict, cases: tally.cases };
  return verdict === "unchecked" && !tally.isFinished ? { ...result, reason: NOT_REACHED } : result;
}

/** Returns the result of every check. A check with no entry in `tallies` was not selected. */
export function resultsOf(tallies: ReadonlyMap<string, Tally>, require: Requirement): CheckResult[] {
  return CHECKS.map((check) => {
    const tally = tallies.get(check.id);
    return Object.defineProperty(toResult(check, tally, require), "seconds", { value: tally?.seconds });
  });
}

/**
 * Returns why the run cannot pass although no check failed: every check was skipped, or --require needs a comparison
 * that was not made. Otherwise returns undefined.
 */
function whyInconclusive({ settings }: Plan, { tallies }: Outcome, uncompared: FunctionName[]): string | undefined {
  const others = [...tallies].filter(([id]) => id !== PROTOCOL_CHECK_ID).map(([, tally]) => tally);
  if (others.some(({ isFinished, verdict }) => !isFinished || !isAtLeast(verdict, settings.require))) return undefined;
  if (others.length > 0 && others.every(({ skipped }) => skipped)) {
    return "No selected check applies to this port. Select others.";
  }
  return whyRequireUnmet(settings, uncompared);
}

/** Returns the failures that belong to no single check, such as a bad exit. They count against PROTOCOL_CHECK_ID. */
function findProtocolFailures(plan: Plan, outcome: Outcome, uncompared: FunctionName[]): FailedCase[] {
  const { stoppedBy, failedAtExit } = outcome;
  const failures: FailedCase[] = [];
  if (failedAtExit && !plan.settings.allow.includes(FAILS_AT_EXIT)) failures.push(failedAtExit);
  // If the port skipped an answer, that failure already counts against the check that sent the request.
  if (stoppedBy && stoppedBy.failure.errorKind !== "skipped") failures.push(stoppedBy);
  const reason = stoppedBy ? undefined : whyInconclusive(plan, outcome, uncompared);
  if (reason) failures.push(conversationFailure(new PortError("broken", reason), []));
  return failures;
}

export function settleVerdict(plan: Plan, outcome: Outcome): Settled {
  const uncompared = selectedFunctions(plan.selection).filter((name) => !outcome.compared.has(name));
  const protocolFailures = findProtocolFailures(plan, outcome, uncompared);
  // If the port gave more answers than it got requests, answers may have been matched to the wrong requests. Then no
  // pass or failure can be trusted, so every check that ran becomes `unchecked`.
  const surplus = protocolFailures.filter(({ failure }) => failure.errorKind === "surplus");
  const tallies = new Map(
    [...outcome.tallies].map(([id, tally]): [string, Tally] => {
      if (surplus.length > 0 && !tally.skipped) return [id, { ...tally, verdict: "unchecked" }];
      const extraVerdicts = id === PROTOCOL_CHECK_ID ? protocolFailures.map(({ failure }) => failure.verdict) : [];
      return [id, { ...tally, verdict: worstVerdict([tally.verdict, ...extraVerdicts]) }];
    }),
  );
  const checks = resultsOf(tallies, plan.settings.require);
  return {
    verdict: worstVerdict(checks.flatMap(({ verdict }) => verdict ?? [])),
    checks,
    uncompared,
    failed: surplus.length > 0 ? surplus : [...outcome.failed, ...protocolFailures],
  };
}
