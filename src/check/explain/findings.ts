// Turns witnesses, the requests that each show one fault, into the report's findings. Each finding lists the checks
// that failed because of its fault.
import type { FailedCase } from "../checks/failure-log.ts";
import type { Plan } from "../checks/plan.ts";
import { failingRequest } from "../judge/failure.ts";
import { type Finding, PART_IDS } from "../report.ts";
import { isAtLeast } from "../verdict.ts";
import { faultsBehind, missingGuard } from "./fault-effects.ts";
import { toFinding } from "./finding.ts";
import type { Prober } from "./prober.ts";
import { makeRunTable } from "./run-table.ts";
import { causeOf, failingFunction, type Witness } from "./witness.ts";

/**
 * Witnesses with the same key share one finding. So a cause that shows in several parts of the port, such as float32,
 * is reported once.
 */
function findingKey(witness: Witness): string {
  return causeOf(witness) ?? witness.part ?? failingFunction(witness);
}

/**
 * Returns the faults in `found` to blame for a failed case. A guard is a default for an out-of-range input, such as
 * treating 0 streams as 1. A missing guard is blamed only if the request has such an input, or if there is nothing else
 * to blame.
 */
function blameFaults(failed: FailedCase, found: readonly Witness[], { settings }: Plan): Witness[] {
  const { verdict } = failed.failure;
  // A case that meets --require, such as one that is only `close`, is not blamed on a fault with a worse verdict.
  const candidates = faultsBehind(failed, found).filter(
    ({ failure }) => failure.verdict === verdict || !isAtLeast(verdict, settings.require),
  );
  const blamed = candidates.filter((fault) => missingGuard(fault)?.covers(failingRequest(failed.failure)) ?? true);
  return blamed.length > 0 ? blamed : candidates.slice(0, 1);
}

/** Returns the findings, sorted by `PART_IDS`. Those with no part come first. */
export async function toFindings(
  prober: Prober,
  found: Witness[],
  failed: FailedCase[],
  plan: Plan,
): Promise<Finding[]> {
  const keys = found.map(findingKey);
  const distinct = found.filter((_, i) => keys.indexOf(keys[i]) === i);
  const checks = new Map(distinct.map((witness) => [findingKey(witness), new Set([witness.origin.check])]));
  for (const one of failed)
    for (const fault of blameFaults(one, found, plan)) checks.get(findingKey(fault))?.add(one.check);

  const findings = distinct.map(async (witness) => ({
    ...toFinding(witness, plan, await makeRunTable(prober, witness)),
    checks: [...(checks.get(findingKey(witness)) ?? [])],
  }));
  const partIndex = ({ part }: Finding): number => (part ? PART_IDS.indexOf(part) : -1);
  return (await Promise.all(findings)).sort((a, b) => partIndex(a) - partIndex(b));
}
