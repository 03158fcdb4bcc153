// A whole check of one port, as one straight line.
import type { Port } from "../port/connection.ts";
import { Session } from "../port/session.ts";
import { toReport } from "./build-report.ts";
import { Dispatcher } from "./checks/dispatcher.ts";
import { identifyPort } from "./checks/identification.ts";
import { needlessAllowances } from "./checks/needless-allowances.ts";
import { sendStoredRequests } from "./checks/replayed.ts";
import { runChecks } from "./checks/runner.ts";
import { explainFailures } from "./explain/explain.ts";
import type { Plan } from "./plan/plan.ts";
import type { Report } from "./report.ts";
import { settleVerdict } from "./settle.ts";

export async function runCheck(port: Port, plan: Plan, explain = explainFailures): Promise<Report> {
  const session = new Session(port);
  const dispatcher = new Dispatcher(session, plan);
  try {
    plan.settings.onProgress("starting the port");
    const stored = await sendStoredRequests(dispatcher, plan);
    await session.start();
    const identification = await identifyPort(dispatcher, plan);
    const record = await runChecks(dispatcher, plan, identification, stored);
    const settled = settleVerdict(plan, record);
    const explanation = await explain(port, plan, record, settled);
    const warnings = await needlessAllowances(port, plan, record);
    return toReport(plan, record, { ...settled, ...explanation, warnings, starts: port.starts });
  } finally {
    await session.abort();
  }
}
