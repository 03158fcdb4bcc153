// Finds which part of the port causes a failure, by control experiments. The parts are the stages that data flows
// through (`PART_IDS`), and a request can switch the later ones off: with no loss, nothing is retransmitted.
//
// The suspect is the last part that the failing request uses. The control is the same request with that part switched
// off. If the control passes, the suspect is at fault. Otherwise the control becomes the failing request, and the
// search repeats with an earlier part.
import { isDeepStrictEqual } from "node:util";
import { withStreamPerMessage } from "../../laws/law.ts";
import { SUMMARY_PERCENTILES } from "../../model/functions.ts";
import type { Request, SamplesRequest, SimulateRequest } from "../../port/request.ts";
import { type GuardCause, RUN_PARTS } from "../causes/cause.ts";
import type { Failure } from "../judge/failure.ts";
import { isOrdinarySeed } from "../judge/seeds.ts";
import { NUMBER_TEXT_CAUSE } from "../judge/statistics.ts";
import { functionOfPart, PART_IDS } from "../report.ts";
import { isolatePart, withWideSpacing } from "./parts.ts";
import type { Prober } from "./prober.ts";
import { findBlocker, isImprovement } from "./symptoms.ts";
import { findGuard, moveWitness, testsProperty, type Witness } from "./witness.ts";

/**
 * A part that may be at fault. If `cause` is set, the suspect is a missing guard: a default for an out-of-range input,
 * such as treating 0 streams as 1. The suspect is blamed if the port passes all its `controls`, or if it has none.
 */
interface Suspect extends Pick<Witness, "part" | "cause"> {
  readonly controls?: readonly Request[];
}

/**
 * The limit on steps of the search. The test of a control may send requests of its own and fail on one of those, in
 * which the suspected part is switched on again. Without a limit, the search could then loop forever.
 */
const MAX_STEPS = 12;

function pickRunSuspect(run: SimulateRequest, failure: Failure): Suspect {
  const last = RUN_PARTS.findIndex((part) => isDeepStrictEqual(isolatePart(part, run), run));
  const part = RUN_PARTS[last];
  // Each message has its own stream here, yet one waited for another, so the port may ignore streams. The control then
  // switches delivery off in another way: it sends the messages too far apart to block.
  if (part !== "delivery" && findBlocker(failure) !== undefined) {
    const spaced = withWideSpacing(run);
    return { part: "delivery", controls: spaced.intervalMs > run.intervalMs ? [spaced] : [] };
  }
  // Wrong jitter on an unusual seed, such as a negative or 64-bit one, may be a seeding bug. Blame the generator if the
  // port gets at least 500 messages right on seed 1.
  if (part === "jitter" && failure.verdict === "wrong" && !isOrdinarySeed(run.seed)) {
    const onSeed1 = withStreamPerMessage({ ...run, seed: 1, count: Math.max(run.count, 500) });
    return { part: "generator", controls: [onSeed1] };
  }
  return { part, controls: last > 0 ? [isolatePart(RUN_PARTS[last - 1], run)] : [] };
}

/**
 * Returns the controls for a failing `summarize`: the `percentile` or `mean` request for its wrong field. If no single
 * field is wrong, returns the requests for all four.
 */
function summaryControls(request: SamplesRequest, { index = Infinity }: Failure): Request[] {
  const percentiles = SUMMARY_PERCENTILES.map((p): Request => ({ ...request, name: "percentile", p }));
  const fields: Request[] = [...percentiles, { ...request, name: "mean" }];
  return index < fields.length ? [fields[index]] : fields;
}

/**
 * Returns the guard to suspect, if any. For a wrong value, delivery is ruled out first: a delivery bug that shows only
 * with negative jitter would look like a missing jitter guard. So a guard outside delivery is returned only if the
 * request has delivery switched off, or if the port gave an error.
 */
function suspectedGuard(witness: Witness): GuardCause | undefined {
  const { request, failure } = witness;
  const guard = findGuard(witness);
  const isDeliveryOff = isDeepStrictEqual(isolatePart("retransmission", request), request);
  return isDeliveryOff || guard?.part === "delivery" || failure.kind === "error" ? guard : undefined;
}

function pickSuspect(witness: Witness): Suspect {
  const { request, failure } = witness;
  const { name } = request;
  const lastPart = name === "random" ? "generator" : PART_IDS.findLast((part) => functionOfPart(part) === name);
  const cause = suspectedGuard(witness);
  if (cause) return { part: cause.part ?? lastPart, cause, controls: [{ ...request, ...cause.change(request) }] };
  const hasNoPart = failure.kind === "error" || failure.isStateBug || failure.cause === NUMBER_TEXT_CAUSE;
  const part = hasNoPart ? undefined : lastPart;
  if (name === "summarize" && !testsProperty(witness)) return { part, controls: summaryControls(request, failure) };
  if (name !== "simulate" || hasNoPart) return { part };
  if (failure.verdict === "equivalent") return { part: "generator" };
  // A failed law already names its part, so no control is needed.
  return testsProperty(witness) ? { part: failure.part } : pickRunSuspect(request, failure);
}

/**
 * Returns the witness with `part` set, and `cause` too if a guard is missing. Its request may now be one of the
 * controls. Returns undefined if a control fails in a different way, which leaves the part in doubt.
 */
export async function locateFault(prober: Prober, start: Witness | undefined): Promise<Witness | undefined> {
  let next = start;
  for (let step = 0; next && step < MAX_STEPS; step++) {
    const witness = next;
    const { part, cause, controls = [] } = pickSuspect(witness);
    const sent = controls.filter(prober.mayAsk);
    const results = await Promise.all(sent.map((control) => witness.test(prober.askCached, control)));
    if (results.every((result) => isImprovement(result, witness.failure))) return { ...witness, part, cause };
    next = results.map((result, i) => moveWitness(witness, sent[i], result)).find((moved) => moved !== undefined);
  }
  return undefined;
}
