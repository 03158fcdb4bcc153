// Findings for a port that could not be judged: a broken conversation, or functions that are not there yet.
import { FUNCTION_NAMES } from "../../model/functions.ts";
import { type Port, PortError } from "../../port/connection.ts";
import { functionOf, type Request } from "../../port/request.ts";
import type { FailedCase } from "../checks/failure-log.ts";
import type { RunRecord } from "../checks/record.ts";
import { deciding } from "../judge/failure.ts";
import type { Finding } from "../report.ts";
import { Session } from "../session.ts";
import { toFinding } from "./finding.ts";
import { fewest } from "./history.ts";

/** The requests that get a surplus answer. It cannot be pinned on one as it comes, since requests are sent ahead. */
async function surplusRequests(port: Port, history: readonly Request[]): Promise<Request[]> {
  const shows = async (requests: Request[]): Promise<boolean> => {
    const session = new Session(port);
    await session.start();
    await Promise.allSettled(requests.map((request) => session.ask(request)));
    await session.finish();
    return session.stoppedBy instanceof PortError && session.stoppedBy.trouble === "surplus";
  };
  const found =
    history.length === 0 || (await shows([])) ? [] : ((await fewest(history, shows, () => true)) ?? history);
  return found.length === 0 && port.greeting ? [port.greeting] : [...found];
}

function notPorted(failed: readonly FailedCase[], port: Port, { functions }: RunRecord): Finding {
  const missing = FUNCTION_NAMES.filter((name) => failed.some(({ failure }) => functionOf(deciding(failure)) === name));
  const present = functions.filter((name) => !missing.includes(name));
  const [option, names] = present.length === 1 ? ["only", present] : ["skip", missing];
  const how = port.starts > 0 ? `--${option} ${names.join()}` : `the option { ${option}: "${names.join()}" }`;
  const cure =
    present.length === 0
      ? "That leaves nothing to check."
      : `To check ${present.length === 1 ? "the one function" : "the functions"} that it has, pass ${how}.`;
  const lacks = `The port does not support ${missing.map((name) => `\`${name}\``).join(" or ")}.`;
  const [{ check, failure }] = failed;
  const finding = toFinding(check, { ...failure, message: `${lacks} ${cure}` });
  return { ...finding, checks: [...new Set(failed.map((one) => one.check))] };
}

export async function explainUnchecked(port: Port, record: RunRecord): Promise<Finding[]> {
  const failed = record.failed.filter(({ failure }) => failure.verdict === "unchecked");
  const unsupported = failed.filter(({ failure }) => failure.trouble === "unsupported");
  const findings = unsupported.length > 0 ? [notPorted(unsupported, port, record)] : [];
  for (const { check, failure, history } of failed.filter((one) => !unsupported.includes(one))) {
    const requests = failure.trouble === "surplus" ? await surplusRequests(port, history()) : failure.requests;
    findings.push(toFinding(check, { ...failure, requests }));
  }
  return findings;
}
