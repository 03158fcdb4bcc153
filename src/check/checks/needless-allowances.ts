// Finds the allowances that a port no longer needs. It comes after the verdict, and can only add a warning.
import type { Port } from "../../port/connection.ts";
import { CHANGES_INPUT, FAILS_AT_EXIT } from "../../port/connection.ts";
import { functionOf, type Request } from "../../port/request.ts";
import { Session } from "../../port/session.ts";
import { attempt } from "../judge/attempt.ts";
import type { Case } from "../judge/case.ts";
import type { Standard } from "../judge/standard.ts";
import type { Plan } from "../plan/plan.ts";
import { functionsOf } from "../plan/selection.ts";
import { TYPICAL } from "./cases/run-edges.ts";
import { everyRequest } from "./cases/sample-edges.ts";
import type { Outcome } from "./outcome.ts";

/** Allowing `changes-input` leaves no request out, so these stand in: samples to sort, and defaults to fill in. */
const CHANGEABLE = [...everyRequest([3, 1, 2]), { ...TYPICAL, rtoFactor: 0, jitterMs: -1, streams: 0 }].map(
  (request): Case => ({ kind: "compare", request }),
);

async function failsOnAny(session: Session, cases: readonly Case[], standard: Standard): Promise<boolean> {
  let hasFailed = false;
  // One failure is enough, so a crash takes the requests behind it off the queue.
  const ask = (request: Request): Promise<Float64Array> =>
    session
      .ask(request, () => !hasFailed)
      .catch((error) => {
        hasFailed = true;
        throw error;
      });
  const attempts = await Promise.all(cases.map((testCase) => attempt(testCase, ask, standard)));
  return hasFailed || attempts.some(({ failure }) => failure?.verdict === "wrong" || failure?.departure === "seed");
}

export async function needlessAllowances(
  port: Port,
  { settings, selection }: Plan,
  outcome: Outcome,
): Promise<string[]> {
  const { standard, leftOut, failedAtExit, tallies } = outcome;
  if ([...tallies.values()].some(({ isFinished }) => !isFinished)) return [];
  const session = new Session(port);
  const isNeedless = async (cause: string): Promise<boolean> => {
    if (cause === FAILS_AT_EXIT) return !failedAtExit;
    // The book's answers to the stand-ins need not be those of a team's own reference.
    const covered = cause === CHANGES_INPUT && !settings.recording ? CHANGEABLE : (leftOut.get(cause) ?? []);
    const cases = covered.filter(({ request }) => functionsOf(selection).includes(functionOf(request)));
    return cases.length > 0 && !(await failsOnAny(session, cases, standard));
  };
  const warnings: string[] = [];
  try {
    for (const cause of settings.allow) {
      if (await isNeedless(cause))
        warnings.push(`The allowance for ${cause} is no longer needed: the port passes without it.`);
    }
  } finally {
    await session.abort();
  }
  return warnings;
}
