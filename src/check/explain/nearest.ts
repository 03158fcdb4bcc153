// For a fault with no name: finds a request that passes and differs from the failing one in a single field. It then
// halves the gap between the two values, to give a sentence such as "Jitter 250 passes and 251 fails."
import { FRACTIONAL_FIELDS, plainerValues } from "../../laws/simpler.ts";
import { cutTo, type RandomRequest, type Request, type SimulateRequest, sizeOf } from "../../port/request.ts";
import type { Failure } from "../judge/failure.ts";
import { isOrdinarySeed } from "../judge/seeds.ts";
import type { Budget, Prober } from "./prober.ts";
import { moveWitness, testsProperty, type Witness, withNote } from "./witness.ts";

/** One field of a request, as a number that can be moved. */
interface Field {
  readonly value: number;
  /** Values at which the request may pass, the nearest first. */
  readonly candidates: readonly number[];
  readonly isWhole: boolean;
  readonly requestAt: (value: number) => Request;
  readonly sentence: (passing: number, failing: number) => string;
}

const LABELS = { jitterMs: "Jitter", lossRate: "Loss", intervalMs: "Interval", rttMs: "RTT", rtoFactor: "Factor" };
/** Most faults need two or three messages or samples to show at all. That fewer pass says nothing. */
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

/** Moves a negative or wide seed towards 1. Among ordinary seeds, which ones fail is luck, and there is no boundary. */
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
 * Shrinking has tried plainer values of each field, so those are likely to pass. 0 is left out: it switches the part
 * off, and that it then passes says nothing.
 */
function timeFields(run: SimulateRequest): Field[] {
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
  // Where the delivery was switched off, each message must keep a stream of its own.
  const withStreams = (streams: number): Request => ({ ...request, streams });
  const streams = part && part !== "delivery" ? [] : [sizeField("stream", request.streams, withStreams)];
  return [...streams, ...lengthFields("message", request), ...timeFields(request)];
}

/** The roundest number strictly between two, near their middle. The finest are whole, or have three digits. */
function roundMidpoint(a: number, b: number, isWhole: boolean): number | undefined {
  const wholeDigits = Math.ceil(Math.log10(Math.max(Math.abs(a), Math.abs(b))));
  const maxDigits = Math.min(Math.max(wholeDigits, 3), 17);
  const middles = Array.from({ length: maxDigits }, (_, i) => Number(((a + b) / 2).toPrecision(i + 1)));
  return middles.find((x) => x > Math.min(a, b) && x < Math.max(a, b) && (!isWhole || Number.isInteger(x)));
}

function countsAsPass(result: Failure | undefined, { failure }: Witness): boolean {
  // A port with its own generator is right where it is `equivalent`. But a run that is only `close`, or that leaves the
  // port's usual draws, may have the same fault in a milder form.
  return !result || (failure.verdict === "wrong" && result.verdict === "equivalent" && !result.departure);
}

/** Finds a value of the field that passes, and then moves that and the failing one towards each other. */
async function bisectField(prober: Prober, start: Witness, field: Field, budget: Budget): Promise<Witness | undefined> {
  const at = field.requestAt;
  const candidates = budget.isLeft() ? field.candidates.filter((value) => prober.mayAsk(at(value))) : [];
  const results = await Promise.all(candidates.map((value) => start.test(prober.recall, at(value))));
  let passing = candidates.find((_, i) => countsAsPass(results[i], start));
  if (passing === undefined) return undefined;

  let [failing, witness] = [field.value, start];
  while (budget.isLeft()) {
    const middle = roundMidpoint(passing, failing, field.isWhole);
    if (middle === undefined || !prober.mayAsk(at(middle))) break;
    const result = await start.test(prober.recall, at(middle));
    const moved = moveWitness(start, at(middle), result);
    if (countsAsPass(result, start)) passing = middle;
    else if (moved) [failing, witness] = [middle, moved];
    else break;
  }
  return withNote({ ...witness, nearest: at(passing) }, field.sentence(passing, failing));
}

export async function findNearestPass(prober: Prober, witness: Witness): Promise<Witness> {
  const { failure, model, isUnconfirmed } = witness;
  // "Passes" must mean that the answer is right. Keeping one law does not show that, and nor does matching a model that
  // has a fault built in.
  const canTellRight = !testsProperty(witness) && model.guesses.length === 0 && failure.kind !== "violation";
  if (!canTellRight || isUnconfirmed || failure.verdict === "close") return witness;
  const budget = prober.startBudget(failure);
  for (const field of fieldsToVary(witness)) {
    const bounded = await bisectField(prober, witness, field, budget);
    if (bounded) return bounded;
  }
  return witness;
}
