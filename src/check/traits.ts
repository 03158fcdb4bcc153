// Finds what a set of recorded requests has in common, such as "maxBackoff 4 or 64" or "no jitter". It is used to
// describe the cases that a port fails, and the cases whose answers changed between two recordings.
import { formatValue } from "../port/named.ts";
import { formatRequest, furtherOf, type Request, sizeOf } from "../port/request.ts";
import { ALLOWABLE_CAUSES } from "./plan/allowable.ts";

/** A property of a request. `words` completes the sentence "All failing runs have ...". */
type Trait = readonly [words: string, has: (request: Request) => boolean];

const hasJitter = (request: Request): boolean => request.name === "simulate" && request.jitterMs > 0;

const BUILT_IN_TRAITS: readonly Trait[] = [
  ["loss", (request) => request.name === "simulate" && request.lossRate > 0],
  ["no loss", (request) => request.name === "simulate" && request.lossRate === 0],
  ["jitter", hasJitter],
  ["no jitter", (request) => request.name === "simulate" && request.jitterMs <= 0],
  ["more than one stream", (request) => request.name === "simulate" && request.streams > 1],
  ["streams below 1", ALLOWABLE_CAUSES["streams-guard"]],
  ["an RTO factor at or below 0", ALLOWABLE_CAUSES["factor-guard"]],
  ["jitter below 0", ALLOWABLE_CAUSES["jitter-guard"]],
  ["a negative seed", ALLOWABLE_CAUSES["seed-sign"]],
  ["a seed that is negative or wider than 31 bits", ALLOWABLE_CAUSES["seed-refused"]],
  ["no samples", ALLOWABLE_CAUSES["no-samples"]],
  ["a p at or below 0, or above 100", ALLOWABLE_CAUSES["rank-guard"]],
];

const MAX_TRAITS = 3;
/** A trait is not worth naming if at least this share of the passing requests that are left has it too. */
const MAX_PASSING_SHARE = 0.8;
/** If more than this share of all requests fail, the few that pass are odd ones, such as refusals, and show nothing. */
const MAX_FAILING_SHARE = 0.95;

/** Returns one trait for each extra config field (`request.further`), with its values in the failing runs. */
function fieldTraits(failing: readonly Request[]): Trait[] {
  return Object.keys(furtherOf(failing[0])).map((field) => {
    const valueIn = (request: Request): string => formatValue(furtherOf(request)[field] ?? null);
    const values = [...new Set(failing.map(valueIn))].sort(new Intl.Collator("en", { numeric: true }).compare);
    return [`${field} ${values.join(" or ")}`, (request) => values.includes(valueIn(request))];
  });
}

/** Returns a trait each for the run's exact loss rate, number of streams and RTT. A bug may occur at just one value. */
function exactValueTraits(run: Request): Trait[] {
  if (run.name !== "simulate") return [];
  return [
    [`a loss rate of ${run.lossRate}`, (other) => other.name === "simulate" && other.lossRate === run.lossRate],
    [`a stream count of ${run.streams}`, (other) => other.name === "simulate" && other.streams === run.streams],
    [`an RTT of ${run.rttMs} ms`, (other) => other.name === "simulate" && other.rttMs === run.rttMs],
  ];
}

function smallestSize(requests: readonly Request[]): number {
  return requests.reduce((size, request) => Math.min(size, sizeOf(request)), Infinity);
}

function sizeTrait(failing: readonly Request[]): Trait {
  const least = smallestSize(failing);
  const noun = "samples" in failing[0] ? "samples" : "messages";
  return [`${least.toLocaleString("en-US")} or more ${noun}`, (request) => sizeOf(request) >= least];
}

/**
 * Picks up to three traits that every failing request has, each time the one that rules out the most passing requests.
 * `words` joins them, and is empty if there is none. `lookalikes` are the passing requests that have all of them too.
 */
export function findSharedTraits(
  failing: readonly Request[],
  passing: readonly Request[],
): { words: string; lookalikes: readonly Request[] } {
  if (failing.length > MAX_FAILING_SHARE * (failing.length + passing.length)) return { words: "", lookalikes: passing };
  const candidates = [...fieldTraits(failing), ...BUILT_IN_TRAITS, ...exactValueTraits(failing[0]), sizeTrait(failing)];
  const shared = candidates.filter(([, has]) => failing.every(has));
  const picked: string[] = [];
  let lookalikes = passing;
  while (picked.length < MAX_TRAITS) {
    const [best] = shared
      .map(([words, has]) => ({ words, rest: lookalikes.filter(has) }))
      .sort((a, b) => a.rest.length - b.rest.length);
    if (best.rest.length >= MAX_PASSING_SHARE * lookalikes.length) break;
    picked.push(best.words);
    lookalikes = best.rest;
  }
  return { words: picked.join(", and "), lookalikes };
}

/**
 * Returns the item whose request has the fewest messages or samples. A tie goes to a run with no jitter, since its
 * delays are round numbers, and then to the shortest line of text.
 */
export function pickSmallest<T>(items: readonly T[], requestOf: (item: T) => Request): T {
  const least = smallestSize(items.map(requestOf));
  const tied = items.filter((item) => sizeOf(requestOf(item)) === least);
  const withoutJitter = tied.filter((item) => !hasJitter(requestOf(item)));
  const lineLength = (item: T): number => formatRequest(requestOf(item)).length;
  return (withoutJitter.length > 0 ? withoutJitter : tied).sort((a, b) => lineLength(a) - lineLength(b))[0];
}
