// Fills in the fields that a report of an older release lacks, so that no format has to know of them.
import { STALE_RECORDING } from "../check/judge/stale.ts";
import { allHidden, type Finding, type Report } from "../check/report.ts";
import { FUNCTION_NAMES } from "../model/functions.ts";
import { NOT_PORTED } from "../port/connection.ts";

/** The checks that compared nothing, in the releases whose reports do not say what was compared. */
const UNCOMPARED = /^(protocol|law|statistics)\/|^state\/fresh-process$/;

/** Up to 0.5.0, two kinds of finding had no cause, and only their words tell them. */
function causeOf({ cause, message }: Finding): Finding["cause"] {
  if (message.startsWith("The port lists ")) return STALE_RECORDING;
  return message.startsWith("The port does not support ") ? NOT_PORTED : cause;
}

export function upgradeReport(stored: Report): Report {
  const hasCompared = stored.checks.some(({ id, status }) => status !== "skipped" && !UNCOMPARED.test(id));
  const { functions = [...FUNCTION_NAMES], uncompared = hasCompared ? [] : functions } = stored;
  const ofReport = { depth: "normal", allowed: [], batch: false, starts: 0, parts: allHidden(), reference: null };
  const ofFinding = { part: null, messages: [], nearest: null };
  const findings = stored.findings.map((finding) => ({ ...ofFinding, ...finding, cause: causeOf(finding) }));
  const covered = { ...stored.covered, counts: stored.covered.counts ?? {} };
  return { ...ofReport, ...stored, functions, uncompared, covered, findings };
}
