// Runs every step of a check of one port, in order.
import type { Port } from "../port/connection.ts";
import { Session } from "../port/session.ts";
import { toReport } from "./build-report.ts";
import { Dispatcher } from "./checks/dispatcher.ts";
import { identifyPort } from "./checks/identification.ts";
import { findUnneededAllowances } from "./checks/needless-allowances.ts";
import type { Plan } from "./checks/plan.ts";
import { sendReplayed } from "./checks/replayed.ts";
import { runChecks } from "./checks/runner.ts";
import { explainFailures } from "./explain/explain.ts";
import type { Report } from "./report.ts";
import { settleVerdict } from "./settle.ts";

export async function runCheck(port: Port, plan: Plan, explain = explainFailures): Promise<Report> {
  const session = new Session(port);
  const dispatcher = new Dispatcher(session, plan);
  try {
    plan.settings.onProgress("starting the port");
    const replayed = await sendReplayed(dispatcher);
    await session.start();
    const identification = await identifyPort(dispatcher);
    const outcome = await runChecks(dispatcher, identification, replayed);
    const { failed, ...settled } = settleVerdict(plan, outcome);
    const explanation = await explain(port, plan, outcome, failed);
    const warnings = await findUnneededAllowances(port, plan, outcome);
    return toReport(plan, outcome, { ...settled, ...explanation, warnings, starts: port.starts });
  } finally {
    await session.abort();
  }
}
