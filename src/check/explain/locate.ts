// Finds the part of the port that a failure lies in. The suspect is the last part that the request uses. A control is
// the same request with that part switched off. If the control passes, the suspect is at fault. If it fails too, the
// control becomes the request, and the part before is the next suspect.
import { isDeepStrictEqual } from "node:util";
import { withStreamPerMessage } from "../../laws/law.ts";
import { SUMMARY_PERCENTILES } from "../../model/functions.ts";
import type { Request, SamplesRequest, SimulateRequest } from "../../port/request.ts";
import { type GuardCause, RUN_PARTS } from "../causes/cause.ts";
import type { Failure } from "../judge/failure.ts";
import { isOrdinarySeed } from "../judge/seeds.ts";
import { NUMBER_TEXT } from "../judge/statistics.ts";
import { functionOfPart, PART_IDS } from "../report.ts";
import { isolatePart, withWideSpacing } from "./parts.ts";
import type { Prober } from "./prober.ts";
import { findBlocker, isImprovement } from "./symptoms.ts";
import { findGuard, moveWitness, testsProperty, type Witness } from "./witness.ts";

/** A part or a guard that may be at fault. It is blamed if its `controls` pass, or if it has none. */
interface Suspect extends Pick<Witness, "part" | "cause"> {
  readonly controls?: readonly Request[];
}

/**
 * Judging a control can fail on a different request, with the part switched back on. That could go on for ever, so the
 * steps are limited.
 */
const MAX_STEPS = 12;

function pickRunSuspect(run: SimulateRequest, failure: Failure): Suspect {
  const last = RUN_PARTS.findIndex((part) => isDeepStrictEqual(isolatePart(part, run), run));
  const part = RUN_PARTS[last];
  // A port that ignores the streams makes messages wait even where each has its own. To switch its delivery off, the
  // messages must be sent too far apart to block.
  if (part !== "delivery" && findBlocker(failure) !== undefined) {
    const spaced = withWideSpacing(run);
    return { part: "delivery", controls: spaced.intervalMs > run.intervalMs ? [spaced] : [] };
  }
  // Wrong jitter on a negative or wide seed may be a fault of the seeding. It is, if seed 1 gets 500 jitters right.
  if (part === "jitter" && failure.verdict === "wrong" && !isOrdinarySeed(run.seed)) {
    const onSeed1 = withStreamPerMessage({ ...run, seed: 1, count: Math.max(run.count, 500) });
    return { part: "generator", controls: [onSeed1] };
  }
  return { part, controls: last > 0 ? [isolatePart(RUN_PARTS[last - 1], run)] : [] };
}

/**
 * For a wrong number in a summary, the control asks `percentile` or `mean` for the same number. If the summary failed
 * in another way, all four are asked.
 */
function summaryControls(request: SamplesRequest, { index = Infinity }: Failure): Request[] {
  const percentiles = SUMMARY_PERCENTILES.map((p): Request => ({ ...request, name: "percentile", p }));
  const fields: Request[] = [...percentiles, { ...request, name: "mean" }];
  return index < fields.length ? [fields[index]] : fields;
}

/**
 * A fault in the delivery may show only with, say, negative jitter, and so look like a missing guard. So the guard of
 * an earlier part is suspected only once the delivery is switched off.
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
  const hasNoPart = failure.kind === "error" || failure.isOfState || failure.cause === NUMBER_TEXT;
  const part = hasNoPart ? undefined : lastPart;
  if (name === "summarize" && !testsProperty(witness)) return { part, controls: summaryControls(request, failure) };
  if (name !== "simulate" || hasNoPart) return { part };
  if (failure.verdict === "equivalent") return { part: "generator" };
  // A failed law already names its part, so no control is needed.
  return testsProperty(witness) ? { part: failure.part } : pickRunSuspect(request, failure);
}

/**
 * Gives the witness with its part. Gives nothing where a control fails in another way, which leaves the part in doubt.
 */
export async function locateFault(prober: Prober, start: Witness | undefined): Promise<Witness | undefined> {
  let next = start;
  for (let step = 0; next && step < MAX_STEPS; step++) {
    const witness = next;
    const { part, cause, controls = [] } = pickSuspect(witness);
    const sent = controls.filter(prober.mayAsk);
    const results = await Promise.all(sent.map((control) => witness.test(prober.recall, control)));
    if (results.every((result) => isImprovement(result, witness.failure))) return { ...witness, part, cause };
    next = results.map((result, i) => moveWitness(witness, sent[i], result)).find((moved) => moved !== undefined);
  }
  return undefined;
}
