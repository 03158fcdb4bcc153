// Implements --replay: sends the requests of an earlier report's findings before any check runs. They are sent even if
// they are larger than --depth allows.
import { formatRequest, type Request } from "../../port/request.ts";
import { excerpt } from "../../port/text.ts";
import type { Case } from "../judge/case.ts";
import { whyExcluded } from "../plan/exclusions.ts";
import type { ReplayedFinding } from "../plan/replay.ts";
import { selectedFunctions } from "../plan/selection.ts";
import type { Dispatcher } from "./dispatcher.ts";
import type { History } from "./failure-log.ts";
import type { Plan } from "./plan.ts";
import { SizeRamp } from "./size-ramp.ts";

/** A case whose request has been sent already. */
export interface ReplayedCase {
  readonly check: string;
  readonly testCase: Case;
  readonly reply: Promise<Float64Array>;
  readonly history: History;
}

function whyNotSent({ settings, selection }: Plan, { check }: ReplayedFinding, request: Request): string | undefined {
  const exclusion = whyExcluded(request, selectedFunctions(selection), settings.allow);
  return exclusion ?? (selection.has(check) ? undefined : "its check is not selected");
}

/** Returns one warning for each earlier finding with a request that the current options exclude. */
export function warnUnreplayed(plan: Plan): string[] {
  return plan.settings.replay.flatMap((finding, i) => {
    const request = finding.requests.findLast((one) => whyNotSent(plan, finding, one));
    if (!request) return [];
    const line = excerpt(formatRequest(request));
    return [`The request \`${line}\` of finding ${i + 1} was not replayed: ${whyNotSent(plan, finding, request)}.`];
  });
}

/** Sends cases in order to a fresh process, and lets that process end. */
async function sendIsolated(dispatcher: Dispatcher, check: string, cases: readonly Case[]): Promise<ReplayedCase[]> {
  const ask = dispatcher.askFor(check, { anyFunction: true });
  const requests = cases.map(({ request }) => request);
  const sent = cases.map((testCase, end) => ({
    check,
    testCase,
    reply: ask(requests[end]),
    history: { requests, end },
  }));
  await Promise.allSettled(sent.map(({ reply }) => reply));
  await dispatcher.session.finish();
  return sent;
}

export async function sendReplayed(dispatcher: Dispatcher): Promise<ReplayedCase[]> {
  const { plan } = dispatcher;
  const ramp = new SizeRamp(plan.reference);
  const sent: ReplayedCase[][] = [];
  for (const finding of plan.settings.replay) {
    const { check, law, requests } = finding;
    const cases = requests
      .filter((request) => !whyNotSent(plan, finding, request))
      .map((request): Case => (law ? { kind: "law", law, request } : { kind: "compare", request }));
    // A large request needs smaller ones first, which measure the port's speed for the timeout. They go to a separate
    // process, so that they cannot change how the replayed requests are answered.
    const steps = cases.flatMap((testCase) => ramp.stepsBelow(testCase));
    sent.push(await sendIsolated(dispatcher, check, steps), await sendIsolated(dispatcher, check, cases));
  }
  return sent.flat();
}
