// The passing request that is nearest to a failing one, so that a threshold shows itself.
import { FRACTIONAL_FIELDS, plainerValues, USUAL } from "../../laws/simpler.ts";
import type { Ask } from "../../port/connection.ts";
import { cutTo, type Request, type SimulateRequest } from "../../port/request.ts";
import { isOrdinarySeed } from "../checks/cases/run-edges.ts";
import { branchesOf } from "../checks/coverage.ts";
import { unlessTrouble } from "../judge/failure.ts";
import { predict } from "../judge/predict.ts";
import type { Standard } from "../judge/standard.ts";
import type { Search } from "./search.ts";
import type { Retest } from "./shrink.ts";
import type { Witness } from "./witness.ts";

/** One field of a request, as a number that can be moved. */
interface Dial {
  readonly value: number;
  readonly isWhole: boolean;
  /** Values at which the request may pass, the likeliest first. */
  readonly others: readonly number[];
  readonly at: (value: number) => Request;
  readonly sentence: (passing: string, failing: string) => string;
  /** Whether shrinking could not make this field ordinary, which suggests that it matters. */
  readonly isOdd: boolean;
}

export interface Boundary {
  /** The failing side, which may have moved towards the passing one. */
  readonly witness: Witness;
  readonly nearest: Request;
  readonly sentence: string;
}

/** Says whether the port answers a request rightly, or else gives the witness if it shows the same fault. */
export type SideOf = (request: Request) => Promise<Witness | "passes" | undefined>;

const LABELS = { jitterMs: "Jitter", lossRate: "Loss", intervalMs: "Interval", rttMs: "RTT", rtoFactor: "Factor" };
const MOST_NARROWINGS = 16;

function sizeDial(value: number, noun: string, at: Dial["at"], more: number[] = []): Dial {
  const sentence: Dial["sentence"] = (passing, failing) =>
    `${passing} ${passing === "1" ? `${noun} passes` : `${noun}s pass`} and ${failing} ${failing === "1" ? "fails" : "fail"}.`;
  const others = [value - 1, ...more, value >> 1].filter((size) => size > 0);
  return { value, isWhole: true, others, at, sentence, isOdd: value > 4 };
}

function dialsOfRun(run: SimulateRequest): Dial[] {
  const fractional = FRACTIONAL_FIELDS.map((field): Dial => {
    const value = run[field];
    const others = [...plainerValues(run, field).reverse(), value / 2, value * 2, ...USUAL[field]];
    return {
      value,
      isWhole: false,
      others: [...new Set(others)].filter((x) => x !== value && (field !== "lossRate" || x < 0.9999)),
      at: (x) => ({ ...run, [field]: x }),
      sentence: (passing, failing) => `${LABELS[field]} ${passing} passes and ${failing} fails.`,
      isOdd: !USUAL[field].slice(0, 2).includes(value),
    };
  });
  return [
    sizeDial(run.streams, "stream", (streams) => ({ ...run, streams }), [run.streams + 1]),
    sizeDial(run.count, "message", (count) => ({ ...run, count })),
    ...fractional,
  ];
}

function dialsOf(request: Request): Dial[] {
  if (request.name === "simulate") return dialsOfRun(request);
  if (request.name === "random") return [sizeDial(request.count, "draw", (count) => cutTo(request, count))];
  const { samples, p } = request;
  const size = sizeDial(samples.length, "sample", (length) => cutTo(request, length));
  const percent: Dial = {
    value: p,
    isWhole: false,
    others: [p - 1, p + 1, 25, 50, 75, 100].filter((x) => x !== p),
    at: (x) => ({ ...request, p: x }),
    sentence: (passing, failing) => `P${passing} passes and P${failing} fails.`,
    isOdd: false,
  };
  return request.name === "percentile" ? [percent, size] : [size];
}

/** The roundest numbers strictly between two, in order from the first. The finest are whole, or have three digits. */
function between(from: number, to: number, isWhole: boolean): number[] {
  const [low, high] = [Math.min(from, to), Math.max(from, to)];
  const finest = isWhole ? 0 : Math.min(Math.floor(Math.log10(Math.max(-low, high))) - 2, 0);
  for (let exponent = Math.floor(Math.log10(high - low)); exponent >= finest; exponent--) {
    const first = Math.floor(low / 10 ** exponent);
    const multiples = Array.from({ length: 12 }, (_, i) => Number(`${first + i}e${exponent}`));
    const inside = multiples.filter((x) => x > low && x < high);
    if (inside.length > 0) return from < to ? inside : inside.reverse();
  }
  return [];
}

/** Moves a passing value and the failing one towards each other. */
async function narrow(
  start: Witness,
  dial: Dial,
  firstPassing: number,
  search: Search,
  sideOf: SideOf,
): Promise<Boundary> {
  let [passing, failing, witness] = [firstPassing, dial.value, start];
  for (let round = 0, gap = Infinity; round < MOST_NARROWINGS && Math.abs(failing - passing) < gap; round++) {
    gap = Math.abs(failing - passing);
    const values = new Map(between(passing, failing, dial.isWhole).map((value) => [dial.at(value), value]));
    const sides = new Map<Request, Awaited<ReturnType<SideOf>>>();
    const found = await search.first([...values.keys()], async (request) => {
      const side = await sideOf(request);
      sides.set(request, side);
      return side === "passes" ? undefined : side;
    });
    for (const [request, value] of values) {
      if (request === found?.request) {
        [failing, witness] = [value, found.result];
        break;
      }
      if (sides.get(request) === "passes") passing = value;
    }
  }
  const text = (x: number): string => (dial.isWhole ? x.toLocaleString("en-US") : String(x));
  // Where the port is right at one value only by coincidence, a round witness reads better than one next to that value.
  const shown = passing === firstPassing && !dial.isOdd ? start : witness;
  return { witness: shown, nearest: dial.at(passing), sentence: dial.sentence(text(passing), text(failing)) };
}

async function boundaryOn(
  start: Witness,
  dials: readonly Dial[],
  search: Search,
  sideOf: SideOf,
): Promise<Boundary | undefined> {
  const candidates = new Map(
    dials.flatMap((dial) => dial.others.map((value) => [dial.at(value), { dial, value }] as const)),
  );
  const found = await search.first([...candidates.keys()], async (request) =>
    (await sideOf(request)) === "passes" ? candidates.get(request) : undefined,
  );
  return found && narrow(start, found.result.dial, found.result.value, search, sideOf);
}

/** The branches of the reference that a request takes, with a single loss as one more. */
async function pathOf(ask: Ask, request: Request, { failure }: Witness, standard: Standard): Promise<string> {
  const source = failure.departure ? "inferred" : standard.profile.source;
  if (request.name !== "simulate" || source === "unknown") return branchesOf(request).join();
  const prediction = await unlessTrouble(predict(ask, request, source, standard));
  return [
    prediction?.source,
    branchesOf(request, prediction),
    prediction?.trace.retries.some((retries) => retries > 0),
  ].join();
}

export function sidesBy(retest: Retest, passes: (request: Request) => Promise<boolean>): SideOf {
  return async (request) => {
    const [witness, isRight] = await Promise.all([retest(request), passes(request)]);
    return witness ?? (isRight ? "passes" : undefined);
  };
}

/** Among the requests that differ in one field, and take the same branches of the reference. */
export async function findBoundary(
  start: Witness,
  ask: Ask,
  standard: Standard,
  search: Search,
  sideOf: SideOf,
): Promise<Boundary | undefined> {
  const path = await pathOf(ask, start.request, start, standard);
  const dials = dialsOf(start.request).sort((a, b) => Number(b.isOdd) - Number(a.isOdd));
  return boundaryOn(start, dials, search, async (request) =>
    (await pathOf(ask, request, start, standard)) === path ? sideOf(request) : undefined,
  );
}

/** Among the seeds, from the witness's towards 1. Nothing for an ordinary seed, which fails by chance alone. */
export async function findSeedBoundary(start: Witness, search: Search, sideOf: SideOf): Promise<Boundary | undefined> {
  const { request } = start;
  if ("samples" in request || isOrdinarySeed(request.seed)) return undefined;
  const seed = BigInt(request.seed);
  // The dial counts the steps towards 1, since a float cannot hold every seed.
  const seedAt = (steps: number): bigint => (seed > 1n ? seed - BigInt(steps) : seed + BigInt(steps));
  const distance = Math.abs(Number(seed - 1n));
  const dial: Dial = {
    value: 0,
    isWhole: true,
    others: Number.isSafeInteger(distance) ? [1, distance] : [1],
    at: (steps) => ({ ...request, seed: seedAt(steps) }),
    sentence: () => "",
    isOdd: true,
  };
  const boundary = await boundaryOn(start, [dial], search, sideOf);
  const seeds = [boundary?.nearest, boundary?.witness.request].map((one) => (one && "seed" in one ? one.seed : ""));
  return boundary && { ...boundary, sentence: `Seed ${seeds[0]} passes and ${seeds[1]} fails.` };
}
