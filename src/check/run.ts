// A whole check of one port, as one straight line.
import type { Port } from "../port/connection.ts";
import { needlessAllowances } from "./allowances.ts";
import { Runner } from "./checks/runner.ts";
import { explainFailures } from "./explain/explain.ts";
import type { Settings } from "./options.ts";
import type { Report } from "./report.ts";
import { selectChecks } from "./select.ts";
import { Session } from "./session.ts";
import { settleVerdict } from "./settle.ts";
import { toReport } from "./summary.ts";

export async function runCheck(
  port: Port,
  settings: Settings,
  command: readonly string[] | null,
  explain = explainFailures,
): Promise<Report> {
  const selection = selectChecks(settings);
  const runner = new Runner(new Session(port), settings, selection);
  const profile = await runner.identifyDraws();
  const record = await runner.runChecks(profile);
  const { verdict, checks } = settleVerdict(record);
  const findings = await explain(port, record);
  const warnings = await needlessAllowances(port, record);
  return toReport({ settings, selection, command }, record, {
    verdict,
    checks,
    findings,
    warnings,
    starts: port.starts,
  });
}
