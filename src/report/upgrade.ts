// Fills in the fields that a report of an older release lacks, so that no format has to know of them.
import { allHidden, comparesNothing, type Report } from "../check/report.ts";
import { FUNCTION_NAMES } from "../model/functions.ts";

export function upgraded(stored: Report): Report {
  const hasCompared = stored.checks.some(({ id, status }) => status !== "skipped" && !comparesNothing(id));
  const { functions = [...FUNCTION_NAMES], uncompared = hasCompared ? [] : functions } = stored;
  const ofReport = { depth: "normal", allowed: [], batch: false, starts: 0, parts: allHidden(), reference: null };
  const ofFinding = { part: null, messages: [], nearest: null };
  const findings = stored.findings.map((finding) => ({ ...ofFinding, ...finding }));
  const covered = { ...stored.covered, counts: stored.covered.counts ?? {} };
  return { ...ofReport, ...stored, functions, uncompared, covered, findings };
}
