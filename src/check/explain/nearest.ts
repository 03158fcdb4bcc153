// For a fault with no known cause, finds a passing request that differs from the failing one in a single field. A
// binary search on that field then gives a note such as "Jitter 250 passes and 251 fails."
import { FRACTIONAL_FIELDS, plainerValues } from "../../laws/simpler.ts";
import { cutTo, type RandomRequest, type Request, type SimulateRequest, sizeOf } from "../../port/request.ts";
import type { Failure } from "../judge/failure.ts";
import { isOrdinarySeed } from "../judge/seeds.ts";
import type { Budget, Prober } from "./prober.ts";
import { moveWitness, testsProperty, type Witness, withNote } from "./witness.ts";

/** One numeric field of the failing request, which the search can vary. */
interface Field {
  readonly value: number;
  /** Values at which the request may pass, the nearest first. */
  readonly candidates: readonly number[];
  readonly isWhole: boolean;
  readonly requestAt: (value: number) => Request;
  readonly sentence: (passing: number, failing: number) => string;
}

const LABELS = { jitterMs: "Jitter", lossRate: "Loss", intervalMs: "Interval", rttMs: "RTT", rtoFactor: "Factor" };
/**
 * A request with at most this many messages or samples is not varied in length. Most faults need two or three to show
 * at all, so it is no help to learn that a shorter request passes.
 */
const MAX_TRIVIAL_SIZE = 3;

function sizeField(noun: string, value: number, requestAt: Field["requestAt"]): Field {
  const text = (size: number): string => size.toLocaleString("en-US");
  const sentence: Field["sentence"] = (passing, failing) =>
    `${passing === 1 ? `1 ${noun} passes` : `${text(passing)} ${noun}s pass`} and ${text(failing)} fail.`;
  return { value, candidates: value > 1 ? [value - 1, value >> 1] : [], isWhole: true, requestAt, sentence };
}

function lengthFields(noun: string, request: Request): Field[] {
  return sizeOf(request) > MAX_TRIVIAL_SIZE ? [sizeField(noun, sizeOf(request), (size) => cutTo(request, size))] : [];
}

/**
 * Returns the seed as a field to vary towards 1, if it is unusual, such as a negative or large one. Among small
 * positive seeds it is luck which ones fail, so there is no boundary to find.
 */
function seedFields(request: SimulateRequest | RandomRequest): Field[] {
  const value = Number(request.seed);
  if (!Number.isSafeInteger(value) || isOrdinarySeed(value)) return [];
  const field: Field = {
    value,
    candidates: [value > 1 ? value - 1 : value + 1, 1],
    isWhole: true,
    requestAt: (seed) => ({ ...request, seed }),
    sentence: (passing, failing) => `Seed ${passing} passes and ${failing} fails.`,
  };
  return [field];
}

/**
 * Returns the times, the loss rate and the RTO factor as fields to vary. Their candidates are the simpler values that
 * shrinking tried and rejected, so they probably pass. 0 is left out: it switches the feature off, so a pass says
 * nothing.
 */
function fractionalFields(run: SimulateRequest): Field[] {
  return FRACTIONAL_FIELDS.map((field) => ({
    value: run[field],
    candidates: plainerValues(run, field)
      .filter((value) => value !== 0)
      .reverse(),
    isWhole: false,
    requestAt: (value) => ({ ...run, [field]: value }),
    sentence: (passing, failing) => `${LABELS[field]} ${passing} passes and ${failing} fails.`,
  }));
}

function fieldsToVary({ request, part }: Witness): Field[] {
  if ("samples" in request) return lengthFields("sample", request);
  if (!("seed" in request)) return [];
  if (request.name === "random" || part === "generator") return seedFields(request);
  // A fault in a part before the delivery is shown with one stream for each message, so keep `streams` as it is.
  const withStreams = (streams: number): Request => ({ ...request, streams });
  const streams = part && part !== "delivery" ? [] : [sizeField("stream", request.streams, withStreams)];
  return [...streams, ...lengthFields("message", request), ...fractionalFields(request)];
}

/**
 * Returns the midpoint of `a` and `b`, rounded to the fewest digits that keep it strictly between them. It uses at most
 * three significant digits, or as many as a whole number needs. Returns undefined if there is no such number.
 */
function roundMidpoint(a: number, b: number, isWhole: boolean): number | undefined {
  const wholeDigits = Math.ceil(Math.log10(Math.max(Math.abs(a), Math.abs(b))));
  const maxDigits = Math.min(Math.max(wholeDigits, 3), 17);
  const middles = Array.from({ length: maxDigits }, (_, i) => Number(((a + b) / 2).toPrecision(i + 1)));
  return middles.find((x) => x > Math.min(a, b) && x < Math.max(a, b) && (!isWhole || Number.isInteger(x)));
}

function countsAsPass(result: Failure | undefined, { failure }: Witness): boolean {
  // `equivalent` counts as a pass, since it is the best that a port with its own generator can get. `close` does not,
  // and nor does a run on which the port used other draws than usual (`departure`): either may be a milder form of the
  // same fault.
  return !result || (failure.verdict === "wrong" && result.verdict === "equivalent" && !result.departure);
}

/**
 * Finds a value of the field that passes, and binary-searches between it and the failing value. Returns the witness at
 * the boundary, or undefined if no candidate passes.
 */
async function bisectField(prober: Prober, start: Witness, field: Field, budget: Budget): Promise<Witness | undefined> {
  const at = field.requestAt;
  const candidates = budget.hasRemaining() ? field.candidates.filter((value) => prober.mayAsk(at(value))) : [];
  const results = await Promise.all(candidates.map((value) => start.test(prober.askCached, at(value))));
  let passing = candidates.find((_, i) => countsAsPass(results[i], start));
  if (passing === undefined) return undefined;

  let [failing, witness] = [field.value, start];
  while (budget.hasRemaining()) {
    const middle = roundMidpoint(passing, failing, field.isWhole);
    if (middle === undefined || !prober.mayAsk(at(middle))) break;
    const result = await start.test(prober.askCached, at(middle));
    const moved = moveWitness(start, at(middle), result);
    if (countsAsPass(result, start)) passing = middle;
    else if (moved) [failing, witness] = [middle, moved];
    else break;
  }
  return withNote({ ...witness, nearestPassing: at(passing) }, field.sentence(passing, failing));
}

/** Returns the witness with `nearestPassing` and a note on the boundary, or unchanged if no boundary is found. */
export async function findNearestPass(prober: Prober, witness: Witness): Promise<Witness> {
  const { failure, model, isUnconfirmed } = witness;
  // In the note, "passes" must mean that the answer is right. Obeying one law does not show that, and nor does matching
  // a model that has a bug built in.
  const canTellRight = !testsProperty(witness) && model.guesses.length === 0 && failure.kind !== "violation";
  if (!canTellRight || isUnconfirmed || failure.verdict === "close") return witness;
  const budget = prober.startBudget(failure);
  for (const field of fieldsToVary(witness)) {
    const bounded = await bisectField(prober, witness, field, budget);
    if (bounded) return bounded;
  }
  return witness;
}
