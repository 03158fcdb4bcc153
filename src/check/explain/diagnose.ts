// Names a cause only where it predicts the port's answers to further requests that tell it from the reference.
import { EDGE_SEEDS, runs, samplings } from "../../laws/arbitraries.ts";
import type { Ask } from "../../port/connection.ts";
import { costOf, type Request, type SimulateRequest, sizeOf } from "../../port/request.ts";
import type { ModelCause } from "../causes/cause.ts";
import { DRAWS, HARMLESS } from "../causes/draws.ts";
import { GUARDS } from "../causes/guards.ts";
import { STATISTICS } from "../causes/statistics.ts";
import { TIMING } from "../causes/timing.ts";
import { ORDINARY, valuesOf } from "../checks/cases/generated.ts";
import { ties, typical } from "../checks/cases/run-edges.ts";
import { compareDelays } from "../judge/delays.ts";
import { deciding, type Failure, unlessTrouble } from "../judge/failure.ts";
import { predict, type Source } from "../judge/predict.ts";
import { compareStatistics, expectStatistics } from "../judge/statistics.ts";
import { opening, spaced } from "./lead.ts";
import type { Retester } from "./retester.ts";
import { type Suspect, type Theory, withSuspects } from "./theory.ts";

export interface Diagnosis {
  /** With the new suspects in it. */
  readonly theory: Theory;
  readonly found: { suspect: Suspect; shownBy: Request[] }[];
}

const OF_RUNS = [...DRAWS, ...TIMING];
/** Further requests on which a cause must change the answer, and predict it. */
const CONFIRMATIONS = 3;
/** Further confirmations for each answer that neither the cause nor the reference predicts, as under a second bug. */
const FOR_EACH_DOUBT = 4;
const MODERATE = { ...ORDINARY, exponents: [-2, 3] } as const;
const GENERATED = 40;
/** No cause in the catalogue needs a larger request than this. */
const MOST_COST = 10_000;
/** A witness that more suspects than this could explain is too weak to build a pair on. */
const MOST_PLAUSIBLE = 8;
/** A cause in the catalogue shrinks to a few messages, so a larger witness is not worth trying every pair on. */
const LARGEST_FOR_PAIRS = 24;

function firstOf<T>(values: Iterator<T>): T[] {
  return Array.from({ length: GENERATED }, () => values.next().value);
}

/** Generated requests, the witness's relatives, and ties. */
function panelFor(witness: Request, { standard }: Theory, retester: Retester): Request[] {
  let panel: Request[] = [];
  if (witness.name === "simulate") {
    const count = Math.max(Math.min(witness.count, 100), Math.min(12, Math.ceil(40_000 * (1 - witness.lossRate))));
    const isOrdinary = witness.seed > 0 && witness.seed < 2 ** 31 - 1;
    panel = [
      ...typical(1, [
        {},
        { lossRate: 0 },
        { jitterMs: 0 },
        ...(isOrdinary ? [] : EDGE_SEEDS).map((seed) => ({ seed })),
      ]),
      ...firstOf(valuesOf(runs(MODERATE), "panel")).map((run): SimulateRequest => ({ ...run, name: "simulate" })),
      ...[11, 12, 13, 14, 15, 16, 17, 18].map((seed) => ({ ...witness, seed, count, jitterMs: seed % 2 })),
      ...ties(standard.profile).filter((run) => run.count < 10),
    ];
  } else if (witness.name !== "random") {
    panel = [
      ...firstOf(valuesOf(samplings(MODERATE), "panel")).map((sampling) => ({ ...witness, ...sampling })),
      ...[0.55, 33.3, 99.9].map((p) => ({
        ...witness,
        p,
        samples: Array.from({ length: 500 }, (_, i) => (i * 77) % 500),
      })),
      ...[2, 3, 5].map((by) => ({ ...witness, samples: witness.samples.map((x) => x * by) })),
    ];
  }
  const isGuarded = (request: Request): boolean =>
    GUARDS.some(({ covers, needsRefusal }) => !needsRefusal && covers(request));
  return panel.filter((one) => costOf(one) < MOST_COST && sizeOf(one) > 0 && !isGuarded(one) && retester.mayAsk(one));
}

/** A cause must hold on both sides of the witness's loss rate. Otherwise any coarse threshold would pass for a tie. */
function bothSidesOf(witness: Request): Request[] {
  if (witness.name !== "simulate" || witness.lossRate === 0) return [];
  return [1 - 2 ** -45, 1 + 2 ** -45].map((by) => ({ ...witness, lossRate: witness.lossRate * by }));
}

interface Trial {
  readonly fits: boolean;
  readonly predicted: Float64Array | number[];
}

/** Whether the theory predicts the port's answer. Nothing where either side has no answer. */
async function trial(ask: Ask, request: Request, theory: Theory): Promise<Trial | undefined> {
  const standard = withSuspects(theory);
  const { variant = {}, profile } = standard;
  if (request.name === "random") return undefined;
  if (request.name !== "simulate") {
    const actual = await unlessTrouble(ask(request));
    if (!actual) return undefined;
    const failure = compareStatistics(request, actual, variant);
    const predicted = expectStatistics(request, variant).map(({ value }) => value);
    return { fits: failure?.verdict !== "wrong" || failure.cause === "changes-input", predicted };
  }
  // Jitter that is read off the port's own delays fits any variant with a wider range, so it proves none.
  if (profile.source === "unknown" || (profile.source === "inferred" && variant.jitter)) return undefined;
  const [actual, prediction] = await Promise.all([
    unlessTrouble(ask(request)),
    unlessTrouble(predict(ask, request, profile.source, standard)),
  ]);
  if (!actual || !prediction) return undefined;
  const fits = compareDelays(request, prediction, actual)?.verdict !== "wrong";
  return { fits, predicted: prediction.failure ? [] : prediction.delays };
}

function differ({ predicted: a }: Trial, { predicted: b }: Trial): boolean {
  return a.length !== b.length || a.some((x, i) => !(Math.abs(x - b[i]) <= 1e-9 * Math.abs(x)));
}

/**
 * What one request says of a suspect. Where the suspect changes nothing, the port may fail for another reason.
 * Definitions of a percentile and orders of draws overlap too much for that: they must fit `wholly`.
 */
async function testimony(
  ask: Ask,
  request: Request,
  theory: Theory,
  suspect: Suspect,
  wholly: boolean,
): Promise<"for" | "against" | "doubtful" | undefined> {
  const without = { ...theory, suspects: theory.suspects.filter((other) => other !== suspect) };
  const [own, rival] = await Promise.all([trial(ask, request, theory), trial(ask, request, without)]);
  if (!own || !rival) return undefined;
  if (own.fits) return rival.fits ? undefined : "for";
  if (wholly || rival.fits) return "against";
  if (!differ(own, rival) || request.name !== "simulate") return undefined;
  // A second fault is to blame where the misfit lies in the other stage: arrivals show alone once nothing blocks.
  const arrivals = await trial(ask, spaced(request, own.predicted), theory);
  return !arrivals || arrivals.fits === (suspect.variant.deliver !== undefined) ? "doubtful" : undefined;
}

/** Changed inputs add up. Two changes to any other one step would override each other. */
function compatible(a: Suspect, b: Suspect): boolean {
  return a.cause !== b.cause && Object.keys(a.variant).every((step) => step === "input" || !(step in b.variant));
}

async function filterAsync<T>(items: readonly T[], keep: (item: T) => Promise<boolean>): Promise<T[]> {
  const kept = await Promise.all(items.map(keep));
  return items.filter((_, i) => kept[i]);
}

async function diagnoseUnder(
  retester: Retester,
  known: Theory,
  witness: Request[],
  causes: readonly ModelCause[],
): Promise<Diagnosis[]> {
  const ask = retester.recall;
  const assuming = (suspects: Suspect[]): Theory => ({ ...known, suspects: [...known.suspects, ...suspects] });
  const all = causes
    .flatMap((cause) => cause.variants.map((variant) => ({ cause, variant })))
    .filter((suspect) => known.suspects.every((other) => compatible(suspect, other)));
  const last = witness[witness.length - 1];
  const near = [...witness.slice(0, -1), ...bothSidesOf(last)];
  const fitsAll = async (requests: Request[], suspects: Suspect[]): Promise<boolean> =>
    (await Promise.all(requests.map((request) => trial(ask, request, assuming(suspects))))).every((one) => one?.fits);
  // Most suspects fall at the first request, which saves their predictions of the others.
  const fitsWitness = async (suspects: Suspect[]): Promise<boolean> =>
    (await fitsAll([last], suspects)) && fitsAll(near, suspects);
  const plausible = await filterAsync(all, (suspect) => fitsWitness([suspect]));
  const panel = plausible.length > 0 ? panelFor(last, known, retester) : [];

  const prove = async (suspects: Suspect[]): Promise<Diagnosis[]> => {
    const theory = assuming(suspects);
    const found: Diagnosis["found"] = [];
    for (const suspect of suspects) {
      const said = await Promise.all(
        panel.map((request) => testimony(ask, request, theory, suspect, causes !== OF_RUNS)),
      );
      const shownBy = panel.filter((_, i) => said[i] === "for");
      const doubts = said.filter((one) => one === "doubtful").length;
      if (said.includes("against") || shownBy.length < CONFIRMATIONS + FOR_EACH_DOUBT * doubts) return [];
      found.push({ suspect, shownBy });
    }
    return [{ theory, found }];
  };
  const proofs = (await Promise.all(plausible.map((suspect) => prove([suspect])))).flat();
  if (proofs.length > 0 || plausible.length > MOST_PLAUSIBLE || sizeOf(last) > LARGEST_FOR_PAIRS) return proofs;

  // A second fault may spoil the predictions of the first. With both built in, the plainest runs must fit.
  const pairs = plausible.flatMap((first) =>
    all.filter((second) => compatible(first, second)).map((second) => [first, second]),
  );
  const fitsFirst = async (pair: Suspect[]): Promise<boolean> =>
    (await fitsAll(panel.slice(0, 1), pair)) && fitsWitness(pair);
  return (await Promise.all((await filterAsync(pairs, fitsFirst)).slice(0, MOST_PLAUSIBLE).map(prove))).flat();
}

const weight = ({ found }: Diagnosis): number => found.reduce((sum, { shownBy }) => sum + shownBy.length, 0);
const causesOf = ({ found }: Diagnosis): string =>
  found
    .map(({ suspect }) => suspect.cause.id)
    .sort()
    .join();

export async function diagnose(retester: Retester, known: Theory, failure: Failure): Promise<Diagnosis | undefined> {
  if (failure.verdict === "close" || failure.stage === "state" || failure.trouble || failure.cause) return undefined;
  const { name } = deciding(failure);
  const { profile } = known.standard;
  const asked = failure.requests.filter((request) => request.name === name).slice(-4);
  const witness = failure.index === undefined ? asked.map(opening) : asked;
  if (witness.some((request) => costOf(request) > MOST_COST)) return undefined;

  const isHarmless = failure.verdict === "equivalent";
  const causes = isHarmless ? HARMLESS : name === "simulate" ? OF_RUNS : STATISTICS;
  // A fault in the draws can hide that the port has Go's generator, or follows its own `random`.
  const sources: Source[] = profile.offersRandom ? ["go", "replay", "inferred"] : ["go", "inferred"];
  const hidden = name !== "simulate" || profile.source === "go" ? [] : sources;
  for (const source of new Set(isHarmless ? (["go"] as const) : [profile.source, ...hidden])) {
    const theory = { ...known, standard: { ...known.standard, profile: { ...profile, source } } };
    const [first, ...others] = (await diagnoseUnder(retester, theory, witness, causes)).sort(
      (a, b) => weight(b) - weight(a),
    );
    // Only jitter shows for certain where the draws come from.
    const isOnDraws = ({ shownBy }: Diagnosis["found"][number]): boolean =>
      shownBy.some((request) => request.name === "simulate" && request.jitterMs > 0);
    if (!first || (source !== profile.source && !first.found.some(isOnDraws))) continue;
    // Two causes that these requests cannot tell apart leave the name in doubt.
    return others.some((other) => weight(other) === weight(first) && causesOf(other) !== causesOf(first))
      ? undefined
      : first;
  }
  return undefined;
}
