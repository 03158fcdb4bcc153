// Finds a request that passes and differs from the failing one in a single field, so that a threshold shows itself.
import { FRACTIONAL_FIELDS, plainerValues } from "../../laws/simpler.ts";
import { cutTo, type RandomRequest, type Request, type SimulateRequest, sizeOf } from "../../port/request.ts";
import { isOrdinarySeed } from "../checks/cases/run-edges.ts";
import type { Budget, Lab } from "./lab.ts";
import { isByLaw, retest, type Witness, withNote } from "./witness.ts";

/** One field of a request, as a number that can be moved. */
interface Dial {
  readonly value: number;
  /** Values at which the request may pass, the nearest first. */
  readonly others: readonly number[];
  readonly isWhole: boolean;
  readonly requestAt: (value: number) => Request;
  readonly sentence: (passing: number, failing: number) => string;
}

const LABELS = { jitterMs: "Jitter", lossRate: "Loss", intervalMs: "Interval", rttMs: "RTT", rtoFactor: "Factor" };
/** Most faults need two or three messages or samples to show at all. That fewer pass says nothing. */
const FEW = 3;

function sizeDial(noun: string, value: number, requestAt: Dial["requestAt"]): Dial {
  const text = (size: number): string => size.toLocaleString("en-US");
  const sentence: Dial["sentence"] = (passing, failing) =>
    `${passing === 1 ? `1 ${noun} passes` : `${text(passing)} ${noun}s pass`} and ${text(failing)} fail.`;
  return { value, others: value > 1 ? [value - 1, value >> 1] : [], isWhole: true, requestAt, sentence };
}

function lengthDials(noun: string, request: Request): Dial[] {
  return sizeOf(request) > FEW ? [sizeDial(noun, sizeOf(request), (size) => cutTo(request, size))] : [];
}

/** From an odd seed towards 1. An ordinary seed fails by chance alone. */
function seedDials(request: SimulateRequest | RandomRequest): Dial[] {
  const value = Number(request.seed);
  if (!Number.isSafeInteger(value) || isOrdinarySeed(value)) return [];
  const dial: Dial = {
    value,
    others: [value > 1 ? value - 1 : value + 1, 1],
    isWhole: true,
    requestAt: (seed) => ({ ...request, seed }),
    sentence: (passing, failing) => `Seed ${passing} passes and ${failing} fails.`,
  };
  return [dial];
}

/** A field that shrinking could not make plainer is likely to matter. At 0 it would only be switched off. */
function timeDials(run: SimulateRequest): Dial[] {
  return FRACTIONAL_FIELDS.map((field) => ({
    value: run[field],
    others: plainerValues(run, field)
      .filter((value) => value !== 0)
      .reverse(),
    isWhole: false,
    requestAt: (value) => ({ ...run, [field]: value }),
    sentence: (passing, failing) => `${LABELS[field]} ${passing} passes and ${failing} fails.`,
  }));
}

function dialsOf({ request, part }: Witness): Dial[] {
  if ("samples" in request) return lengthDials("sample", request);
  if (request.name === "fields") return [];
  if (request.name === "random" || part === "generator") return seedDials(request);
  // A part that was seen alone needs its stream for each message.
  const isAlone = part !== undefined && part !== "delivery";
  const streams = isAlone ? [] : [sizeDial("stream", request.streams, (value) => ({ ...request, streams: value }))];
  return [...streams, ...lengthDials("message", request), ...timeDials(request)];
}

/** The roundest number strictly between two, near their middle. The finest are whole, or have three digits. */
function between(a: number, b: number, isWhole: boolean): number | undefined {
  const wholeDigits = Math.ceil(Math.log10(Math.max(Math.abs(a), Math.abs(b))));
  const middles = Array.from({ length: Math.min(Math.max(wholeDigits, 3), 17) }, (_, i) =>
    Number(((a + b) / 2).toPrecision(i + 1)),
  );
  return middles.find((x) => x > Math.min(a, b) && x < Math.max(a, b) && (!isWhole || Number.isInteger(x)));
}

async function passes(lab: Lab, { test, failure }: Witness, request: Request): Promise<boolean> {
  const result = await test(lab.recall, request);
  // A run that is excused for its rounding, or for draws that the port has nowhere else, may be just as wrong.
  return !result || (failure.verdict === "wrong" && result.verdict === "equivalent" && !result.departure);
}

/** Finds a value of the dial that passes, and then moves that and the failing one towards each other. */
async function boundaryOn(lab: Lab, start: Witness, dial: Dial, budget: Budget): Promise<Witness | undefined> {
  const at = dial.requestAt;
  const others = budget.isLeft() ? dial.others.filter((value) => lab.mayAsk(at(value))) : [];
  const results = await Promise.all(others.map((value) => passes(lab, start, at(value))));
  if (!results.includes(true)) return undefined;

  let [passing, failing, witness] = [others[results.indexOf(true)], dial.value, start];
  while (budget.isLeft()) {
    const middle = between(passing, failing, dial.isWhole);
    if (middle === undefined || !lab.mayAsk(at(middle))) break;
    const [isRight, moved] = await Promise.all([passes(lab, start, at(middle)), retest(start, lab.recall, at(middle))]);
    if (isRight) passing = middle;
    else if (moved) [failing, witness] = [middle, moved];
    else break;
  }
  return withNote({ ...witness, nearest: at(passing) }, dial.sentence(passing, failing));
}

export async function withNearest(lab: Lab, witness: Witness): Promise<Witness> {
  const { failure, model, isUnconfirmed } = witness;
  // A request that only keeps a law, or fits a faulty model, may be just as wrong.
  const canTellRight = !isByLaw(witness) && model.guesses.length === 0 && Boolean(failure.expected || failure.trouble);
  if (!canTellRight || isUnconfirmed || failure.verdict === "close") return witness;
  const budget = lab.budgetFor(failure);
  for (const dial of dialsOf(witness)) {
    const bounded = await boundaryOn(lab, witness, dial, budget);
    if (bounded) return bounded;
  }
  return witness;
}
