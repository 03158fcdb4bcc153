// Traces a witness to its part: switches off the last suspect; if the request then passes, blames it; and otherwise
// goes on with the next.
import { isDeepStrictEqual } from "node:util";
import { alone } from "../../laws/law.ts";
import { SUMMARY_PERCENTILES } from "../../model/functions.ts";
import type { Request, SamplesRequest, SimulateRequest } from "../../port/request.ts";
import type { GuardCause } from "../causes/cause.ts";
import { isOrdinarySeed } from "../checks/cases/run-edges.ts";
import type { Failure } from "../judge/failure.ts";
import { NUMBER_TEXT } from "../judge/statistics.ts";
import type { PartId } from "../report.ts";
import type { Lab } from "./lab.ts";
import { isolate, spaced } from "./parts.ts";
import { isBetter, waitedFor } from "./symptoms.ts";
import { guardOn, isByLaw, movedTo, type Witness } from "./witness.ts";

/**
 * The last thing that may be at fault. `controls` are the request without it, and are missing where nothing is left.
 */
interface Suspect extends Pick<Witness, "part" | "cause"> {
  readonly controls?: readonly Request[];
}

/** The parts that a run passes through after the generator, in their order. */
const OF_A_RUN = ["trip", "jitter", "retransmission", "delivery"] as const;
/** The last part that each kind of request needs. */
const LAST_PART: Record<Request["name"], PartId> = {
  random: "generator",
  fields: "generator",
  simulate: "delivery",
  percentile: "percentile",
  mean: "mean",
  summarize: "summary",
};
/** A judge may answer a control with a request of its own, which has a part switched on again. So steps are counted. */
const MOST_STEPS = 12;

function suspectInRun(run: SimulateRequest, failure: Failure): Suspect {
  const last = OF_A_RUN.findIndex((part) => isDeepStrictEqual(isolate(part, run), run));
  const part = OF_A_RUN[last];
  // A port may let messages wait that have a stream each. Only time keeps those apart.
  if (part !== "delivery" && waitedFor(failure) !== undefined) {
    return { part: "delivery", controls: spaced(run).intervalMs > run.intervalMs ? [spaced(run)] : [] };
  }
  // If an ordinary seed gets hundreds of jitters right, the jitter itself is sound.
  if (part === "jitter" && failure.verdict === "wrong" && !isOrdinarySeed(run.seed)) {
    return { part: "generator", controls: [alone({ ...run, seed: 1, count: Math.max(run.count, 500) })] };
  }
  return { part, controls: last > 0 ? [isolate(OF_A_RUN[last - 1], run)] : [] };
}

/** A law of runs is not switched off. It says itself what is amiss. */
function partByLaw(run: SimulateRequest, { stage, subject }: Failure): PartId | undefined {
  if (stage !== "draws") return stage === "delivery" ? "delivery" : undefined;
  if (!subject) return "generator";
  return subject === "delays" && run.lossRate > 0 ? "retransmission" : "jitter";
}

/** The request that gives a summary's wrong field by itself. Where no one field is wrong, those for all four. */
function fieldsBehind(request: SamplesRequest, { index = Infinity }: Failure): Request[] {
  const percentiles = SUMMARY_PERCENTILES.map((p): Request => ({ ...request, name: "percentile", p }));
  const fields: Request[] = [...percentiles, { ...request, name: "mean" }];
  return index < fields.length ? [fields[index]] : fields;
}

/** A faulty delivery may depend on a guarded time too. So the guard of an earlier part is suspected only without it. */
function suspectedGuard(witness: Witness): GuardCause | undefined {
  const { request, failure } = witness;
  const guard = guardOn(witness);
  const isDeliveryOff = isDeepStrictEqual(isolate("retransmission", request), request);
  return isDeliveryOff || guard?.part === "delivery" || failure.trouble ? guard : undefined;
}

function suspectIn(witness: Witness): Suspect {
  const { request, failure } = witness;
  const guard = suspectedGuard(witness);
  if (guard) {
    const controls = [{ ...request, ...guard.change(request) }];
    return { part: guard.part ?? LAST_PART[request.name], cause: guard, controls };
  }
  const hasNoPart = failure.trouble !== undefined || failure.stage === "state" || failure.cause === NUMBER_TEXT;
  const part = hasNoPart ? undefined : LAST_PART[request.name];
  if (request.name === "summarize" && !isByLaw(witness)) return { part, controls: fieldsBehind(request, failure) };
  if (request.name !== "simulate" || hasNoPart) return { part };
  if (failure.verdict === "equivalent") return { part: "generator" };
  return isByLaw(witness) ? { part: partByLaw(request, failure) } : suspectInRun(request, failure);
}

/** Gives nothing where a control neither passes nor fails in the same way. */
export async function locate(lab: Lab, start: Witness | undefined): Promise<Witness | undefined> {
  let next = start;
  for (let step = 0; next && step < MOST_STEPS; step++) {
    const witness = next;
    const { part, cause, controls = [] } = suspectIn(witness);
    const sent = controls.filter(lab.mayAsk);
    const results = await Promise.all(sent.map((control) => witness.test(lab.recall, control)));
    if (results.every((result) => isBetter(result, witness.failure))) return { ...witness, part, cause };
    next = results.map((result, i) => movedTo(witness, sent[i], result)).find((moved) => moved !== undefined);
  }
  return undefined;
}
