// Names a cause only where it predicts the port's answers to further requests that tell it from the reference.
import fc from "fast-check";
import { EDGE_SEEDS, runs, type Scope, samplings } from "../../laws/arbitraries.ts";
import type { Ask } from "../../port/connection.ts";
import { type Request, type SimulateRequest, sizeOf } from "../../port/request.ts";
import { ORDINARY_SEEDS, spaced, ties, typical } from "../cases/runs.ts";
import type { ModelCause } from "../causes/cause.ts";
import { DRAWS, HARMLESS } from "../causes/draws.ts";
import { GUARDS } from "../causes/guards.ts";
import { STATISTICS } from "../causes/statistics.ts";
import { TIMING } from "../causes/timing.ts";
import { compareDelays } from "../judge/delays.ts";
import { deciding, type Flaw, unlessTrouble } from "../judge/flaw.ts";
import { sourceFor } from "../judge/identify.ts";
import { predict, type Source } from "../judge/predict.ts";
import { compareStatistics, expectStatistics } from "../judge/statistics.ts";
import { combine, type Variant } from "../judge/variant.ts";
import type { Explanation } from "./explanation.ts";
import { costOf } from "./shrink.ts";

export interface Suspect {
  readonly cause: ModelCause;
  readonly variant: Variant;
}

export interface Diagnosis {
  /** With the new suspects in it. */
  readonly explanation: Explanation;
  readonly found: { suspect: Suspect; shownBy: Request[] }[];
}

const OF_RUNS = [...DRAWS, ...TIMING];
/** Further requests on which a cause must change the answer, and predict it. */
const CONFIRMATIONS = 3;
const MODERATE: Scope = { seeds: fc.integer(ORDINARY_SEEDS), exponents: [-2, 3], guards: false };
const GENERATED = { seed: 1, numRuns: 40 };
/** No cause in the catalogue needs a larger request than this. */
const MOST_COST = 10_000;
/** A witness that more suspects than this could explain is too weak to build a pair on. */
const MOST_PLAUSIBLE = 8;

/** Generated requests, the witness's relatives, and ties. */
async function panelFor(ask: Ask, flaw: Flaw, source?: Source): Promise<Request[]> {
  const witness = deciding(flaw);
  let panel: Request[] = [];
  if (witness.name === "simulate") {
    const count = Math.max(witness.count, witness.lossRate > 0.99 ? 4 : 12);
    const seeds = flaw.stage === "seeding" ? EDGE_SEEDS : [];
    const tied =
      source === "go" || source === "replay" ? await unlessTrouble(ties(1, source === "go" ? undefined : ask)) : [];
    panel = [
      ...typical(1, [{}, { lossRate: 0 }, { jitterMs: 0 }, ...seeds.map((seed) => ({ seed }))]),
      ...fc.sample(runs(MODERATE), GENERATED).map((run): SimulateRequest => ({ ...run, name: "simulate" })),
      ...[11, 12, 13, 14, 15, 16].map((seed) => ({ ...witness, seed, count })),
      ...(tied ?? []).filter((run) => run.count < 10),
    ];
  } else if (witness.name !== "random") {
    panel = [
      ...fc.sample(samplings(MODERATE), GENERATED).map((sampling) => ({ ...witness, ...sampling })),
      ...[2, 3, 5].map((by) => ({ ...witness, samples: witness.samples.map((x) => x * by) })),
    ];
  }
  return panel.filter((one) => costOf(one) < MOST_COST && sizeOf(one) > 0 && !GUARDS.some(({ apply }) => apply(one)));
}

interface Trial {
  readonly fits: boolean;
  readonly predicted: Float64Array | number[];
}

/** Whether the explanation predicts the port's answer. Nothing where either side has no answer. */
async function trial(ask: Ask, request: Request, explanation: Explanation): Promise<Trial | undefined> {
  const variant = combine(explanation.suspects.map((suspect) => suspect.variant));
  const actual = await unlessTrouble(ask(request));
  if (!actual || request.name === "random") return undefined;
  if (request.name !== "simulate") {
    const flaw = compareStatistics(request, actual, variant);
    const predicted = expectStatistics(request, variant).map(({ value }) => value);
    return { fits: flaw?.verdict !== "wrong" || flaw.cause === "changes-input", predicted };
  }
  const source = explanation.source ?? sourceFor(explanation.knowledge, request);
  // Jitter that is read off the port's own delays fits any variant with a wider range, so it proves none.
  if (source === "inferred" && variant.jitter) return undefined;
  const prediction = source && (await unlessTrouble(predict(ask, request, source, variant)));
  if (!prediction) return undefined;
  const fits = compareDelays(request, prediction, actual)?.verdict !== "wrong";
  return { fits, predicted: prediction.flaw ? [] : prediction.delays };
}

function differ({ predicted: a }: Trial, { predicted: b }: Trial): boolean {
  return a.length !== b.length || a.some((x, i) => !(Math.abs(x - b[i]) <= 1e-9 * Math.abs(x)));
}

/**
 * The requests that bear a suspect out, or none where one refutes it. Where the suspect changes nothing, the port may
 * fail for another reason. Definitions of a percentile and orders of draws overlap too much for that: they must fit `wholly`.
 */
async function bearingOut(
  ask: Ask,
  panel: Request[],
  explanation: Explanation,
  suspect: Suspect,
  wholly: boolean,
): Promise<Request[]> {
  const without = { ...explanation, suspects: explanation.suspects.filter((other) => other !== suspect) };
  const shownBy: Request[] = [];
  for (const request of panel) {
    const own = await trial(ask, request, explanation);
    const rival = own && (await trial(ask, request, without));
    if (!own || !rival) continue;
    if (!own.fits && (wholly || rival.fits)) return [];
    if (!own.fits && differ(own, rival) && request.name === "simulate") {
      // A second fault is to blame where the misfit lies in the other stage: arrivals show alone once nothing blocks.
      const arrivals = await trial(ask, spaced(request, own.predicted), explanation);
      if (!arrivals || arrivals.fits === (suspect.variant.deliver !== undefined)) return [];
    }
    if (own.fits && !rival.fits) shownBy.push(request);
  }
  return shownBy;
}

/** Changed inputs add up. Two changes to any other one step would override each other. */
function compatible(a: Suspect, b: Suspect): boolean {
  return a.cause !== b.cause && Object.keys(a.variant).every((step) => step === "input" || !(step in b.variant));
}

async function diagnoseUnder(
  ask: Ask,
  known: Explanation,
  flaw: Flaw,
  causes: readonly ModelCause[],
): Promise<Diagnosis[]> {
  const assuming = (...suspects: Suspect[]): Explanation => ({ ...known, suspects: [...known.suspects, ...suspects] });
  const all = causes
    .flatMap((cause) => cause.variants.map((variant) => ({ cause, variant })))
    .filter((suspect) => known.suspects.every((other) => compatible(suspect, other)));
  const witness = flaw.requests.filter(({ name }) => name === deciding(flaw).name);
  const fitsWitness = async (...suspects: Suspect[]): Promise<boolean> => {
    for (const request of witness) if (!(await trial(ask, request, assuming(...suspects)))?.fits) return false;
    return true;
  };
  const plausible: Suspect[] = [];
  for (const suspect of all) if (await fitsWitness(suspect)) plausible.push(suspect);
  const panel = plausible.length > 0 ? await panelFor(ask, flaw, known.source ?? known.knowledge.sources.both) : [];

  const proofs: Diagnosis[] = [];
  const prove = async (...suspects: Suspect[]): Promise<void> => {
    const explanation = assuming(...suspects);
    const found: Diagnosis["found"] = [];
    for (const suspect of suspects) {
      const shownBy = await bearingOut(ask, panel, explanation, suspect, causes !== OF_RUNS);
      if (shownBy.length < CONFIRMATIONS) return;
      found.push({ suspect, shownBy });
    }
    proofs.push({ explanation, found });
  };
  for (const suspect of plausible) await prove(suspect);
  // A second fault may spoil the predictions of the first.
  for (const first of plausible.length <= MOST_PLAUSIBLE ? plausible : []) {
    for (const second of all) {
      if (proofs.length === 0 && compatible(first, second) && (await fitsWitness(first, second)))
        await prove(first, second);
    }
  }
  return proofs;
}

const weight = ({ found }: Diagnosis): number => found[0].shownBy.length;

/** `ask` should remember its answers: each is wanted many times. */
export async function diagnose(ask: Ask, known: Explanation, flaw: Flaw): Promise<Diagnosis | undefined> {
  const { sources, offersRandom } = known.knowledge;
  const witness = deciding(flaw);
  if (flaw.verdict === "close" || flaw.stage === "state" || flaw.trouble || flaw.cause || costOf(witness) > MOST_COST)
    return undefined;
  const harmless = flaw.verdict === "equivalent";
  const causes = harmless ? HARMLESS : "samples" in witness ? STATISTICS : OF_RUNS;
  // A fault in the draws can hide that the port has Go's generator, or follows its own `random`.
  const hidden: Source[] =
    "samples" in witness || sources.both === "go" ? [] : offersRandom ? ["go", "replay"] : ["go"];
  for (const source of harmless ? ["go" as const] : [known.source, ...hidden]) {
    const proofs = await diagnoseUnder(ask, { ...known, source }, flaw, causes);
    const [first, ...others] = proofs.sort((a, b) => weight(b) - weight(a));
    if (!first) continue;
    // Two causes that these requests cannot tell apart leave the name in doubt.
    if (
      others.some(
        (other) => weight(other) === weight(first) && other.found[0].suspect.cause !== first.found[0].suspect.cause,
      )
    )
      return undefined;
    return harmless ? { ...first, explanation: { ...first.explanation, source: known.source } } : first;
  }
  return undefined;
}
