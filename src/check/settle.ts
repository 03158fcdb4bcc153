// From what the checks saw to their results and the verdict. Nothing that comes later changes either.
import type { Check } from "./checks/check.ts";
import type { RunRecord, Tally } from "./checks/record.ts";
import { CHECKS } from "./checks/table.ts";
import type { CheckResult } from "./report.ts";
import { meets, type Requirement, type Verdict, worst } from "./verdict.ts";

export const NOT_SELECTED = "not selected";
export const NOT_REACHED = "the run stopped before its end";

function resultOf({ id, title }: Check, tally: Tally | undefined, require: Requirement): CheckResult {
  const skipped = tally ? tally.skipped : NOT_SELECTED;
  if (!tally || (skipped && tally.verdict === "exact"))
    return { id, title, status: "skipped", verdict: null, cases: 0, reason: skipped };
  const verdict = tally.isFinished ? tally.verdict : worst([tally.verdict, "unchecked"]);
  const result: CheckResult = {
    id,
    title,
    status: meets(verdict, require) ? "passed" : "failed",
    verdict,
    cases: tally.cases,
  };
  return verdict === "unchecked" && !tally.isFinished ? { ...result, reason: NOT_REACHED } : result;
}

export function settleVerdict({ tallies, settings }: Pick<RunRecord, "tallies" | "settings">): {
  verdict: Verdict;
  checks: CheckResult[];
} {
  const checks = CHECKS.map((check) => resultOf(check, tallies.get(check.id), settings.require));
  return { verdict: worst(checks.flatMap(({ verdict }) => verdict ?? [])), checks };
}
