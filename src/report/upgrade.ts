// Fills in the fields that a report from an older release lacks, so that the renderers need not handle old reports.
import { STALE_RECORDING } from "../check/judge/stale.ts";
import { allPartsHidden, type Finding, type Report } from "../check/report.ts";
import { FUNCTION_NAMES } from "../model/functions.ts";
import { NOT_PORTED } from "../port/connection.ts";

/** Matches the checks that compare nothing with the reference. Used to infer `uncompared` if a report lacks it. */
const NON_COMPARING_CHECK = /^(protocol|law|statistics)\/|^state\/fresh-process$/;

/**
 * Returns a finding's cause. Releases up to 0.5.0 gave no cause to two kinds of finding, so in a report of such a
 * `version` those are recognised by their message.
 */
function causeOf({ cause, message }: Finding, version: string): Finding["cause"] {
  if (!/^0\.[0-5]\./.test(version)) return cause;
  if (message.startsWith("The port lists ")) return STALE_RECORDING;
  return message.startsWith("The port does not support ") ? NOT_PORTED : cause;
}

export function upgradeReport(stored: Report): Report {
  const hasCompared = stored.checks.some(({ id, status }) => status !== "skipped" && !NON_COMPARING_CHECK.test(id));
  const { functions = [...FUNCTION_NAMES], uncompared = hasCompared ? [] : functions } = stored;
  const defaults = {
    depth: "normal",
    allowed: [],
    batch: false,
    starts: 0,
    parts: allPartsHidden(),
    reference: null,
    tolerance: null,
  };
  const findingDefaults = { part: null, messages: [], nearest: null };
  const findings = stored.findings.map((one) => ({ ...findingDefaults, ...one, cause: causeOf(one, stored.version) }));
  const covered = { ...stored.covered, counts: stored.covered.counts ?? {} };
  return { ...defaults, ...stored, functions, uncompared, covered, findings };
}
