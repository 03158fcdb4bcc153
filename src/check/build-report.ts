// Puts the report together, with what the run left unchecked.
import { WORKING_RANGE } from "../laws/range.ts";
import { FUNCTION_NAMES } from "../model/functions.ts";
import { VERSION } from "../version.ts";
import { Coverage } from "./checks/coverage.ts";
import { type Outcome, talliesFor } from "./checks/outcome.ts";
import { NEEDLESS } from "./checks/table.ts";
import { knowsDraws } from "./judge/profile.ts";
import { DEPTHS } from "./plan/depth.ts";
import type { Plan } from "./plan/plan.ts";
import { functionsOf } from "./plan/selection.ts";
import { allHidden, type CheckResult, type Report, SECONDS } from "./report.ts";
import { resultsOf } from "./settle.ts";
import { meets } from "./verdict.ts";

type Results = Pick<Report, "verdict" | "uncompared" | "checks" | "findings" | "parts" | "warnings" | "starts">;

function assemble(
  { settings, selection, isComplete, command }: Plan,
  results: Results & Pick<Report, "covered" | "unchecked">,
): Report {
  const { verdict, ...rest } = results;
  return {
    schema: 1,
    version: VERSION,
    verdict,
    require: settings.require,
    passed: meets(verdict, settings.require),
    complete: isComplete,
    seed: settings.seed,
    runs: settings.runs,
    depth: settings.depth,
    allowed: [...settings.allow],
    functions: [...functionsOf(selection)],
    batch: settings.batch,
    reference: settings.recording?.file ?? null,
    command: command && [...command],
    ...rest,
  };
}

function byReason(checks: readonly CheckResult[]): string[] {
  const idsByReason = new Map<string, string[]>();
  for (const { id, reason } of checks) {
    if (reason && reason !== NEEDLESS) idsByReason.set(reason, [...(idsByReason.get(reason) ?? []), id]);
  }
  return [...idsByReason].map(
    ([reason, ids]) => `${ids.length > 3 ? `${ids.length} checks` : ids.join(", ")}: ${reason}`,
  );
}

function blindSpots({ settings }: Plan, { coverage, withoutEcho, standard: { profile } }: Outcome): string[] {
  const { messages, samples } = coverage.summary().largest;
  const { allow, depth, recording } = settings;
  const range = `times and samples outside ${WORKING_RANGE.least.toExponential()} to ${WORKING_RANGE.most.toExponential()}`;
  const larger = Object.entries({ messages, samples })
    .filter(([, most]) => most > 0)
    .map(([noun, most]) => `more than ${most.toLocaleString("en-US")} ${noun}`)
    .join(" or ");
  const notes = allow.map((cause) => `${cause}, which is allowed`);
  if (larger && recording) notes.push(`any request that the recording lacks, such as one with ${larger}`);
  if (larger && !recording) notes.push(`at depth ${depth}: ${larger}${DEPTHS[depth].extremes ? "" : `, and ${range}`}`);
  const silent = FUNCTION_NAMES.filter((name) => withoutEcho.has(name)).map((name) => `\`${name}\``);
  if (silent.length > 0) notes.push(`whether ${silent.join(" or ")} changes its samples: the port does not echo them`);
  if (recording?.omitted) notes.push(`requests that the reference refused as it was recorded: ${recording.omitted}`);
  if (messages > 0 && !knowsDraws(profile) && !recording) {
    const why = profile.offersRandom
      ? "`simulate` does not spend the draws of `random` in Go's order"
      : "the port does not answer `random`";
    notes.push(`a loss rate that is off by less than about ${depth === "quick" ? 0.03 : 0.006}: ${why}`);
  }
  return notes;
}

export function toReport(plan: Plan, outcome: Outcome, results: Results): Report {
  const covered = outcome.coverage.summary();
  // The branches are the book's. Those of a team's own reference are not known.
  const noBranches = { reached: [], missed: [], counts: {} };
  const report = assemble(plan, {
    ...results,
    covered: plan.settings.recording ? { ...covered, ...noBranches } : covered,
    unchecked: [...byReason(results.checks), ...blindSpots(plan, outcome)],
    warnings: [...outcome.warnings, ...results.warnings],
  });
  SECONDS.set(report, new Map([...outcome.tallies].map(([id, { seconds }]) => [id, seconds])));
  return report;
}

/** What a report file says while its run is under way, and so what it keeps saying if the run never ends. */
export function unfinishedReport(plan: Plan): Report {
  return assemble(plan, {
    verdict: "unchecked",
    uncompared: [...functionsOf(plan.selection)],
    checks: resultsOf(talliesFor(plan.selection, false), plan.settings.require),
    findings: [],
    parts: allHidden(),
    covered: new Coverage().summary(),
    unchecked: ["everything: the run is still under way, or it was interrupted"],
    warnings: [],
    starts: 0,
  });
}
