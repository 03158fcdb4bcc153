// A stored finding that the port still shows needs no new search.
import { isDeepStrictEqual } from "node:util";
import { CAUSES } from "../causes/catalogue.ts";
import type { FailedCase } from "../checks/failure-log.ts";
import { type Finding, STAGES } from "../report.ts";
import { toFinding } from "./finding.ts";

/** The finding again, where the port answers its requests just as it did. No words are taken from the file. */
export function repeatedFinding({ check, testCase, failure }: FailedCase): Finding | undefined {
  if (testCase.kind !== "replay") return undefined;
  const { stored } = testCase;
  if (failure.verdict !== stored.verdict || !isDeepStrictEqual(toFinding(check, failure).actual, stored.actual))
    return undefined;
  const stage = STAGES.find((one) => one === stored.stage) ?? failure.stage;
  const message = `The finding is still there. ${(stage === "delivery" && failure.ifDelivery) || failure.message}`;
  const cause = CAUSES.find(({ id }) => id === stored.cause);
  return toFinding(check, { ...failure, stage, message }, cause);
}
