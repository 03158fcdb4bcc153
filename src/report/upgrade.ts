// Fills in the fields that a report of an older release lacks, so that no format has to know of them.
import { allHidden, comparesNothing, type Finding, type Report } from "../check/report.ts";
import { FUNCTION_NAMES } from "../model/functions.ts";

function upgradedFinding(stored: Finding): Finding {
  const { part = null, messages = [], nearest = null } = stored;
  return { ...stored, part, messages, nearest };
}

export function upgraded(stored: Report): Report {
  const hasCompared = stored.checks.some(({ id, status }) => status !== "skipped" && !comparesNothing(id));
  const {
    // Since 0.2.0.
    depth = "normal",
    allowed = [],
    functions = [...FUNCTION_NAMES],
    batch = false,
    starts = 0,
    // Since 0.3.0.
    uncompared = hasCompared ? [] : functions,
    parts = allHidden(),
    // Since 0.4.0.
    reference = null,
  } = stored;
  const covered = { ...stored.covered, counts: stored.covered.counts ?? {} };
  const findings = stored.findings.map(upgradedFinding);
  return { ...stored, depth, allowed, functions, batch, starts, uncompared, parts, reference, covered, findings };
}
