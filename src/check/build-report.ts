// Assembles the report, including its notes on what the run did not test.
import { FUNCTION_NAMES } from "../model/functions.ts";
import { VERSION } from "../version.ts";
import { Coverage } from "./checks/coverage.ts";
import { type Outcome, talliesFor } from "./checks/outcome.ts";
import type { Plan } from "./checks/plan.ts";
import { GO_DRAWS_SKIP_REASON } from "./checks/table.ts";
import { selectedFunctions } from "./plan/selection.ts";
import { allPartsHidden, type CheckResult, type Report } from "./report.ts";
import { resultsOf } from "./settle.ts";
import { isAtLeast } from "./verdict.ts";

type Results = Pick<Report, "verdict" | "uncompared" | "checks" | "findings" | "parts" | "warnings" | "starts">;

function assemble(
  { settings, selection, reference, isComplete, command }: Plan,
  results: Results & Pick<Report, "covered" | "unchecked">,
): Report {
  const { verdict, ...rest } = results;
  return {
    schema: 1,
    version: VERSION,
    verdict,
    require: settings.require,
    passed: isAtLeast(verdict, settings.require),
    complete: isComplete,
    seed: settings.seed,
    runs: settings.runs,
    depth: settings.depth,
    allowed: [...settings.allow],
    tolerance: settings.tolerance ?? null,
    functions: [...selectedFunctions(selection)],
    batch: settings.batch,
    reference: reference.file,
    command: command && [...command],
    ...rest,
  };
}

function listSkipReasons(checks: readonly CheckResult[]): string[] {
  const idsByReason = new Map<string, string[]>();
  for (const { id, reason } of checks) {
    if (reason && reason !== GO_DRAWS_SKIP_REASON) idsByReason.set(reason, [...(idsByReason.get(reason) ?? []), id]);
  }
  return [...idsByReason].map(
    ([reason, ids]) => `${ids.length > 3 ? `${ids.length} checks` : ids.join(", ")}: ${reason}`,
  );
}

function blindSpots({ settings, reference }: Plan, { coverage, withoutEcho, judging }: Outcome): string[] {
  const { messages, samples } = coverage.summary().largest;
  const tooBig = Object.entries({ messages, samples })
    .filter(([, most]) => most > 0)
    .map(([noun, most]) => `more than ${most.toLocaleString("en-US")} ${noun}`)
    .join(" or ");
  const notes = settings.allow.map((cause) => `${cause}, which is allowed`);
  if (settings.tolerance !== undefined)
    notes.push(`errors of up to ${settings.tolerance} ms in a delay, which are allowed`);
  if (tooBig) notes.push(...reference.blindSpots(tooBig, settings, messages > 0 ? judging.profile : undefined));
  const noEcho = FUNCTION_NAMES.filter((name) => withoutEcho.has(name)).map((name) => `\`${name}\``);
  if (noEcho.length > 0) notes.push(`whether ${noEcho.join(" or ")} changes its samples: the port does not echo them`);
  return notes;
}

export function toReport(plan: Plan, outcome: Outcome, results: Results): Report {
  const covered = outcome.coverage.summary();
  return assemble(plan, {
    ...results,
    covered: plan.reference.hasParts ? covered : { ...covered, reached: [], missed: [], counts: {} },
    unchecked: [...listSkipReasons(results.checks), ...blindSpots(plan, outcome)],
    warnings: [...outcome.warnings, ...results.warnings],
  });
}

/** Returns the placeholder report that is written before the run. It stays in the file if the run never ends. */
export function unfinishedReport(plan: Plan): Report {
  return assemble(plan, {
    verdict: "unchecked",
    uncompared: [...selectedFunctions(plan.selection)],
    checks: resultsOf(talliesFor(plan.selection, false), plan.settings.require),
    findings: [],
    parts: allPartsHidden(),
    covered: new Coverage().summary(),
    unchecked: ["everything: the run is still under way, or it was interrupted"],
    warnings: [],
    starts: 0,
  });
}
