// Makes the findings that concern the port's process and not a wrong answer: it breaks the protocol, fails as it exits,
// lacks a function, or no longer matches its recording's fields.
import { FUNCTION_NAMES } from "../../model/functions.ts";
import { optionFor } from "../../port/caller.ts";
import { FAILS_AT_EXIT, NOT_PORTED, type Port } from "../../port/connection.ts";
import type { Request } from "../../port/request.ts";
import { Session } from "../../port/session.ts";
import { type FailedCase, requestsBefore } from "../checks/failure-log.ts";
import type { Plan } from "../checks/plan.ts";
import type { Failure, Judgement } from "../judge/failure.ts";
import { selectedFunctions } from "../plan/selection.ts";
import type { Finding } from "../report.ts";
import { toFinding } from "./findings.ts";
import { type Replay, shrinkHistory } from "./history.ts";
import type { Prober } from "./prober.ts";
import { failingFunction, toWitness } from "./witness.ts";

export function isProcessFault({ failure }: FailedCase): boolean {
  return failure.verdict === "unchecked" || failure.cause === FAILS_AT_EXIT;
}

/** Starts the port, sends these requests and lets it exit. Returns the failure if it happens again. */
async function reproduceEnding(port: Port, failure: Failure, requests: Request[]): Judgement {
  const session = new Session(port);
  await session.start();
  await Promise.allSettled(requests.map((request) => session.ask(request)));
  await session.finish();
  const error = failure.errorKind === "surplus" ? session.stoppedBy : session.failedAtExit?.error;
  if (!error || error.errorKind !== failure.errorKind) return undefined;
  return { ...failure, kind: "error", requests, output: error.details.output };
}

/**
 * An extra answer or a bad exit does not show which request caused it. For those two, returns the failure with a short
 * list of requests that reproduces it. Any other failure is returned as it is.
 */
async function findTrigger(prober: Prober, failed: FailedCase): Promise<Failure> {
  const { failure } = failed;
  if (failure.errorKind !== "surplus" && failure.cause !== FAILS_AT_EXIT) return failure;
  const { port } = prober.session;
  const history = requestsBefore(failed);
  const replay: Replay = (requests) => reproduceEnding(port, failure, requests);
  // First try just starting the port. It is then sent its greeting request, except under --batch, which has no greeting
  // and needs one real request.
  const minimal = port.greeting ? [] : history.slice(0, 1);
  const shown = (await replay(minimal)) ?? (await shrinkHistory(history, prober.startBudget(failure), replay));
  const requests = shown?.requests ?? history;
  return { ...(shown ?? failure), requests: requests.length === 0 && port.greeting ? [port.greeting] : requests };
}

function describeNotPorted(unsupported: readonly FailedCase[], { selection, settings: { caller } }: Plan): string {
  const missing = FUNCTION_NAMES.filter((name) => unsupported.some((failed) => failingFunction(failed) === name));
  const present = selectedFunctions(selection).filter((name) => !missing.includes(name));
  const lack = `The port does not support ${missing.map((name) => `\`${name}\``).join(" or ")}.`;
  if (present.length === 0) return `${lack} That leaves nothing to check.`;
  return present.length === 1
    ? `${lack} To check the one function that it has, pass ${optionFor(caller, "only", present[0])}.`
    : `${lack} To check the functions that it has, pass ${optionFor(caller, "skip", missing.join())}.`;
}

/** Failures with the same key share one finding. All missing functions share one, and so do equal messages. */
function groupKey({ failure: { cause, message } }: FailedCase): string {
  return cause === NOT_PORTED ? cause : message;
}

export async function explainProcess(prober: Prober, failed: FailedCase[]): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const key of new Set(failed.map(groupKey))) {
    const alike = failed.filter((one) => groupKey(one) === key);
    const [first] = alike;
    const message = key === NOT_PORTED && describeNotPorted(alike, prober.plan);
    const failure = message ? { ...first.failure, message } : await findTrigger(prober, first);
    const checks = [...new Set(alike.map(({ check }) => check))];
    findings.push({ ...toFinding({ ...toWitness(first, prober.plainModel), failure }, prober.plan), checks });
  }
  return findings;
}
