// The witness against a recording. Only recorded requests have a known answer, so nothing is located, shrunk or named.
// The smallest case that fails is shown, with what all the failing cases have in common.
import type { FunctionName } from "../../model/functions.ts";
import { endsProcess } from "../../port/connection.ts";
import { formatValue } from "../../port/named.ts";
import { formatRequest, type Request, type SimulateRequest, sizeOf } from "../../port/request.ts";
import type { FailedCase } from "../checks/failure-log.ts";
import type { Outcome } from "../checks/outcome.ts";
import { failingRequest } from "../judge/failure.ts";
import { ALLOWABLE_CAUSES } from "../plan/allowable.ts";
import { confirmWitness } from "./confirm.ts";
import type { Prober } from "./prober.ts";
import { isHang } from "./symptoms.ts";
import { failingFunction, toWitness, type Witness, withNote } from "./witness.ts";

/** Something that a request may have, in words that follow "All failing runs have". */
type Trait = readonly [words: string, has: (request: Request) => boolean];

const ofRuns = (has: (run: SimulateRequest) => boolean) => (request: Request) =>
  request.name === "simulate" && has(request);

const OF_THE_BOOK: readonly Trait[] = [
  ["loss", ofRuns((run) => run.lossRate > 0)],
  ["no loss", ofRuns((run) => run.lossRate === 0)],
  ["jitter", ofRuns((run) => run.jitterMs > 0)],
  ["no jitter", ofRuns((run) => run.jitterMs <= 0)],
  ["more than one stream", ofRuns((run) => run.streams > 1)],
  ["streams below 1", ALLOWABLE_CAUSES["streams-guard"]],
  ["an RTO factor at or below 0", ALLOWABLE_CAUSES["factor-guard"]],
  ["jitter below 0", ALLOWABLE_CAUSES["jitter-guard"]],
  ["a seed that is negative or wider than 31 bits", ALLOWABLE_CAUSES["seed-refused"]],
  ["no samples", ALLOWABLE_CAUSES["no-samples"]],
  ["a p at or below 0, or above 100", ALLOWABLE_CAUSES["rank-guard"]],
];
const NOUNS: Record<FunctionName, string> = {
  simulate: "runs",
  percentile: "percentiles",
  mean: "means",
  summarize: "summaries",
};

const MOST_TRAITS = 3;
/** A trait that this share of the passing cases has too says little. */
const TELLING_SHARE = 0.8;

/** For each further field: the values that it has in the failing runs. */
function traitsOfFields(failing: readonly Request[]): Trait[] {
  const furtherOf = (request: Request) => (request.name === "simulate" && request.further) || {};
  return Object.keys(furtherOf(failing[0])).map((field) => {
    const valueIn = (request: Request): string => formatValue(furtherOf(request)[field] ?? null);
    const values = [...new Set(failing.map(valueIn))].sort(new Intl.Collator("en", { numeric: true }).compare);
    return [`${field} ${values.join(" or ")}`, (request) => values.includes(valueIn(request))];
  });
}

function traitOfSize(failing: readonly Request[]): Trait {
  const least = failing.reduce((size, request) => Math.min(size, sizeOf(request)), Infinity);
  const noun = "samples" in failing[0] ? "samples" : "messages";
  return [`${least.toLocaleString("en-US")} or more ${noun}`, (request) => sizeOf(request) >= least];
}

/**
 * Picks a few traits that all failing cases have and most passing ones lack. Each next one rules out the most of the
 * passing cases that are left. `alike` are the passing cases that have them all.
 */
function tellingTraits(
  failing: readonly Request[],
  passing: readonly Request[],
): { words: string[]; alike: readonly Request[] } {
  const shared = [...traitsOfFields(failing), ...OF_THE_BOOK, traitOfSize(failing)].filter(([, has]) =>
    failing.every(has),
  );
  const words: string[] = [];
  let alike = passing;
  while (words.length < MOST_TRAITS) {
    const [best] = shared
      .map(([text, has]) => ({ text, rest: alike.filter(has) }))
      .sort((a, b) => a.rest.length - b.rest.length);
    if (best.rest.length >= TELLING_SHARE * alike.length) break;
    words.push(best.text);
    alike = best.rest;
  }
  return { words, alike };
}

function whatFailuresShare(name: FunctionName, recorded: Outcome["recorded"]): string[] {
  const own = [...recorded].filter(([request, verdict]) => request.name === name && verdict !== "unchecked");
  const failing = own.filter(([, verdict]) => verdict === "wrong").map(([request]) => request);
  const passing = own.filter(([, verdict]) => verdict !== "wrong").map(([request]) => request);
  const text = ({ length }: readonly unknown[]): string => length.toLocaleString("en-US");
  const noun = NOUNS[name];
  if (failing.length < 2) return failing.map(() => `Of ${text(own)} ${noun}, only this one fails.`);
  const { words, alike } = tellingTraits(failing, passing);
  if (words.length === 0) return [`Of ${text(own)} ${noun}, ${text(failing)} fail.`];
  const rest = `Of the ${text([...failing, ...alike])} such ${noun}, ${text(alike)} pass${alike.length === 1 ? "es" : ""}.`;
  return [
    `All ${text(failing)} failing ${noun} have ${words.join(", and ")}.`,
    alike.length > 0 ? rest : `No such ${noun} pass.`,
  ];
}

/** `failed` are the failures of one function. */
export async function smallestWitness(
  prober: Prober,
  failed: readonly FailedCase[],
  { recorded }: Outcome,
): Promise<Witness> {
  const sizeIn = ({ failure }: FailedCase): number => sizeOf(failingRequest(failure));
  const least = Math.min(...failed.map(sizeIn));
  // Among requests of one size, the shortest line has the roundest numbers.
  const lengthIn = ({ failure }: FailedCase): number => formatRequest(failingRequest(failure)).length;
  const [smallest] = failed.filter((one) => sizeIn(one) === least).sort((a, b) => lengthIn(a) - lengthIn(b));
  const witness = await confirmWitness(prober, toWitness(smallest, prober.plainModel));
  const { testCase, failure } = smallest;
  if (testCase.kind === "recorded" && testCase.recorded.refused && endsProcess(failure.errorKind)) {
    return withNote(witness, "The recorded program refuses this request. The port must answer `error`, and go on.");
  }
  // After a crash or a hang, few cases are sent. Their counts would say nothing.
  const isCounted = failed.every((one) => !endsProcess(one.failure.errorKind) && !isHang(one.failure));
  return (isCounted ? whatFailuresShare(failingFunction(smallest), recorded) : []).reduce(withNote, witness);
}
