// Warns about each --allow that the port no longer needs, by sending the cases that it excluded. This runs after the
// verdict is decided, and cannot change it.
import { type Ask, FAILS_AT_EXIT, type Port } from "../../port/connection.ts";
import { functionOf } from "../../port/request.ts";
import { Session } from "../../port/session.ts";
import { judgeCase } from "../judge/attempt.ts";
import { selectedFunctions } from "../plan/selection.ts";
import { isAtLeast } from "../verdict.ts";
import type { Outcome } from "./outcome.ts";
import type { Plan } from "./plan.ts";

export async function findUnneededAllowances(port: Port, plan: Plan, outcome: Outcome): Promise<string[]> {
  const { judging, leftOut, failedAtExit, tallies } = outcome;
  if ([...tallies.values()].some(({ isFinished }) => !isFinished)) return [];
  const session = new Session(port);

  const isNeedless = async (cause: string): Promise<boolean> => {
    if (cause === FAILS_AT_EXIT) return !failedAtExit;
    const functions = selectedFunctions(plan.selection);
    const cases = (leftOut.get(cause) ?? []).filter(({ request }) => functions.includes(functionOf(request)));
    let hasFailed = false;
    // One failure shows that the allowance is needed, so the requests still waiting are not sent.
    const ask: Ask = (request) => session.ask(request, () => !hasFailed);
    const attempts = cases.map(async (testCase) => {
      const { failure, isCutShort } = await judgeCase(testCase, ask, judging);
      hasFailed ||= isCutShort || !isAtLeast(failure?.verdict ?? "exact", plan.settings.require);
    });
    await Promise.all(attempts);
    // An allowance that excluded no cases, such as `changes-input`, is never reported.
    return cases.length > 0 && !hasFailed;
  };

  const warnings: string[] = [];
  try {
    for (const cause of plan.settings.allow) {
      if (await isNeedless(cause))
        warnings.push(`The allowance for ${cause} is no longer needed: the port passes without it.`);
    }
  } finally {
    await session.abort();
  }
  return warnings;
}
