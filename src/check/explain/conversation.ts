// Findings about the conversation as a whole: it is broken, it ends badly, or functions are not there yet.
import { FUNCTION_NAMES } from "../../model/functions.ts";
import { optionFor } from "../../port/caller.ts";
import type { Port } from "../../port/connection.ts";
import { FAILS_AT_EXIT } from "../../port/connection.ts";
import { functionOf, type Request } from "../../port/request.ts";
import { Session } from "../../port/session.ts";
import { type FailedCase, sentBefore } from "../checks/failure-log.ts";
import { deciding, type Failure } from "../judge/failure.ts";
import type { Plan } from "../plan/plan.ts";
import { functionsOf } from "../plan/selection.ts";
import type { Finding } from "../report.ts";
import { toFinding } from "./finding.ts";
import { fewest } from "./history.ts";
import { getsAnswer } from "./model.ts";

export function isOfConversation({ failure }: FailedCase): boolean {
  return failure.verdict === "unchecked" || failure.cause === FAILS_AT_EXIT;
}

function findingOf(origin: FailedCase, failure: Failure, more?: Partial<Finding>): Finding {
  return toFinding({ origin, failure, request: origin.testCase.request, test: getsAnswer, isByLaw: false }, more);
}

/** A surplus answer or a bad exit cannot be pinned on one request as it comes, so this finds few that are enough. */
async function traced(port: Port, failed: FailedCase, isFewest: boolean): Promise<Failure> {
  const { failure } = failed;
  const history = (): Request[] => sentBefore(failed);
  let shown: Failure | undefined;
  const shows = async (requests: Request[]): Promise<boolean> => {
    const session = new Session(port);
    const sent = port.greeting || requests.length > 0 ? requests : history().slice(0, 1);
    await session.start();
    await Promise.allSettled(sent.map((request) => session.ask(request)));
    await session.finish();
    const error = failure.trouble === "surplus" ? session.stoppedBy : session.failedAtExit?.error;
    if (!error || error.trouble !== failure.trouble) return false;
    shown = { ...failure, requests: sent, output: error.details.output };
    return true;
  };
  if (history().length > 0 && !(await shows([]))) await fewest(history(), shows, () => !isFewest);
  const found = shown ?? { ...failure, requests: history() };
  return found.requests.length === 0 && port.greeting ? { ...found, requests: [port.greeting] } : found;
}

function notPorted(failed: readonly FailedCase[], { selection, settings }: Plan): Finding {
  const missing = FUNCTION_NAMES.filter((name) => failed.some(({ failure }) => functionOf(deciding(failure)) === name));
  const present = functionsOf(selection).filter((name) => !missing.includes(name));
  const [option, names] = present.length === 1 ? ["only", present] : ["skip", missing];
  const what = present.length === 1 ? "the one function" : "the functions";
  const cure =
    present.length === 0
      ? "That leaves nothing to check."
      : `To check ${what} that it has, pass ${optionFor(settings.caller, option, names.join())}.`;
  const message = `The port does not support ${missing.map((name) => `\`${name}\``).join(" or ")}. ${cure}`;
  return findingOf(failed[0], failed[0].failure, { message, checks: [...new Set(failed.map((one) => one.check))] });
}

/** `isFewest` says that the requests have been cut down before. */
export async function explainConversation(
  port: Port,
  plan: Plan,
  failed: readonly FailedCase[],
  isFewest: boolean,
): Promise<Finding[]> {
  const unsupported = failed.filter(({ failure }) => failure.trouble === "unsupported");
  const findings = unsupported.length > 0 ? [notPorted(unsupported, plan)] : [];
  for (const origin of failed.filter((one) => !unsupported.includes(one))) {
    const { failure } = origin;
    const isAtEnd = failure.trouble === "surplus" || failure.cause === FAILS_AT_EXIT;
    findings.push(findingOf(origin, isAtEnd ? await traced(port, origin, isFewest) : failure));
  }
  return findings;
}
