// Explains a failure against a recording. Only the recorded requests have a known answer, so a request cannot be shrunk
// or varied to find the cause. The finding shows the smallest failing case, and what all failing cases have in common.
import type { FunctionName } from "../../model/functions.ts";
import { optionFor } from "../../port/caller.ts";
import { isCrashOrKill } from "../../port/connection.ts";
import type { Request } from "../../port/request.ts";
import type { FailedCase } from "../checks/failure-log.ts";
import type { Outcome } from "../checks/outcome.ts";
import { failingRequest } from "../judge/failure.ts";
import { listNames } from "../judge/stale.ts";
import type { Settings } from "../plan/options.ts";
import { findSharedTraits, pickSmallest } from "../traits.ts";
import { confirmWitness } from "./confirm.ts";
import type { Prober } from "./prober.ts";
import { isHang } from "./symptoms.ts";
import { failingFunction, toWitness, type Witness, withNote } from "./witness.ts";

const NOUNS: Record<FunctionName, string> = {
  simulate: "runs",
  percentile: "percentiles",
  mean: "means",
  summarize: "summaries",
};

function describeFailing(noun: string, failing: readonly Request[], passing: readonly Request[]): string[] {
  const count = (...lists: (readonly Request[])[]): string => lists.flat().length.toLocaleString("en-US");
  if (failing.length < 2) return failing.map(() => `Of ${count(failing, passing)} ${noun}, only this one fails.`);
  const { words, lookalikes } = findSharedTraits(failing, passing);
  if (!words) return [`Of ${count(failing, passing)} ${noun}, ${count(failing)} fail.`];
  const verb = lookalikes.length === 1 ? "passes" : "pass";
  const rest = `Of the ${count(failing, lookalikes)} such ${noun}, ${count(lookalikes)} ${verb}.`;
  return [
    `All ${count(failing)} failing ${noun} have ${words}.`,
    lookalikes.length > 0 ? rest : `No such ${noun} pass.`,
  ];
}

/** Suggests --tolerance if every failing run is only slightly off. See `Failure.largestDifference`. */
function suggestTolerance(
  failing: readonly Request[],
  { recorded }: Outcome,
  { caller, tolerance = 0 }: Settings,
): string[] {
  const largest = failing.reduce((most, one) => Math.max(most, recorded.get(one)?.largestDifference ?? Infinity), 0);
  if (largest <= tolerance || largest === Infinity) return [];
  return [
    `The largest difference seen in a delay is ${Number(largest.toPrecision(2))} ms. If the port keeps its times in ` +
      `ticks, or you allow that for another reason, pass ${optionFor(caller, "tolerance")} with a little more.`,
  ];
}

/** Returns a witness for the smallest of one function's failures, with notes on what the failures have in common. */
export async function smallestWitness(
  prober: Prober,
  failed: readonly FailedCase[],
  outcome: Outcome,
): Promise<Witness> {
  const smallest = pickSmallest(failed, ({ failure }) => failingRequest(failure));
  const name = failingFunction(smallest);
  let witness = await confirmWitness(prober, toWitness(smallest, prober.plainModel));
  if (name === "simulate" && outcome.missingFields.length > 0) {
    const missing = listNames("field", outcome.missingFields);
    const message = `The recording has ${missing}, which the port's \`fields\` lacks. ${witness.failure.message}`;
    witness = { ...witness, failure: { ...witness.failure, message } };
  }
  const { testCase, failure } = smallest;
  if (testCase.kind === "recorded" && testCase.recorded.refused && isCrashOrKill(failure.errorKind)) {
    return withNote(witness, "The recorded program refuses this request. The port must answer `error`, and go on.");
  }
  // After a crash or a hang most cases are never sent, so leave out the counts of failures, which would mislead.
  if (failed.some((one) => isCrashOrKill(one.failure.errorKind) || isHang(one.failure))) return witness;

  const judged = [...outcome.recorded].filter(([{ name: of }, { verdict }]) => of === name && verdict !== "unchecked");
  const failing = judged.filter(([, { verdict }]) => verdict === "wrong").map(([request]) => request);
  const passing = judged.filter(([, { verdict }]) => verdict !== "wrong").map(([request]) => request);
  const hints = suggestTolerance(failing, outcome, prober.plan.settings);
  return [...describeFailing(NOUNS[name], failing, passing), ...hints].reduce(withNote, witness);
}
