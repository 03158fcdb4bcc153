// The passing request that is nearest to a failing one, so that a threshold shows itself.
import { FRACTIONAL_FIELDS, plainerValues, USUAL } from "../../laws/simpler.ts";
import type { Ask } from "../../port/connection.ts";
import type { Request, SimulateRequest } from "../../port/request.ts";
import { branchesOf } from "../checks/coverage.ts";
import { attempt } from "../judge/attempt.ts";
import { type Standard, unlessTrouble } from "../judge/failure.ts";
import { predict } from "../judge/predict.ts";
import { type Lead, passes } from "./lead.ts";
import type { Search } from "./search.ts";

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
  readonly lead: Lead;
  readonly nearest: Request;
  readonly sentence: string;
}

const LABELS = { jitterMs: "Jitter", lossRate: "Loss", intervalMs: "Interval", rttMs: "RTT", rtoFactor: "Factor" };
const MOST_NARROWINGS = 12;

function sizeDial(value: number, noun: string, at: Dial["at"], others = [value - 1]): Dial {
  const sentence: Dial["sentence"] = (passing, failing) =>
    `${passing} ${passing === "1" ? `${noun} passes` : `${noun}s pass`} and ${failing} ${failing === "1" ? "fails" : "fail"}.`;
  return { value, isWhole: true, others: others.filter((size) => size > 0), at, sentence, isOdd: value > 4 };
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
    sizeDial(run.streams, "stream", (streams) => ({ ...run, streams }), [run.streams - 1, run.streams + 1]),
    sizeDial(run.count, "message", (count) => ({ ...run, count })),
    ...fractional,
  ];
}

function dialsOf(request: Request): Dial[] {
  if (request.name === "simulate") return dialsOfRun(request);
  if (request.name === "random") return [sizeDial(request.count, "draw", (count) => ({ ...request, count }))];
  const { samples, p } = request;
  const size = sizeDial(samples.length, "sample", (length) => ({ ...request, samples: samples.slice(0, length) }));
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

/** The branches of the reference that a request takes, with a single loss as one more. */
async function pathOf(ask: Ask, request: Request, { failure }: Lead, standard: Standard): Promise<string> {
  const source = failure.departure ? "inferred" : standard.profile.source;
  if (request.name !== "simulate" || source === "unknown") return branchesOf(request).join();
  const prediction = await unlessTrouble(predict(ask, request, source, standard));
  return [branchesOf(request, prediction), prediction?.trace.retries.some((retries) => retries > 0)].join();
}

/** `retest` gives the lead for a request that shows the same bug. */
export async function findBoundary(
  start: Lead,
  ask: Ask,
  standard: Standard,
  search: Search,
  retest: (request: Request) => Promise<Lead | undefined>,
): Promise<Boundary | undefined> {
  const path = await pathOf(ask, start.request, start, standard);
  const sideOf = async (request: Request): Promise<Lead | "passes" | undefined> => {
    if ((await pathOf(ask, request, start, standard)) !== path) return undefined;
    const [lead, { failure }] = await Promise.all([
      retest(request),
      attempt({ kind: "compare", request }, ask, standard),
    ]);
    return lead ?? (passes(failure) ? "passes" : undefined);
  };

  async function narrow(dial: Dial, firstPassing: number): Promise<Boundary> {
    let [passing, failing, lead] = [firstPassing, dial.value, start];
    for (let round = 0, gap = Infinity; round < MOST_NARROWINGS && Math.abs(failing - passing) < gap; round++) {
      gap = Math.abs(failing - passing);
      const values = new Map(between(passing, failing, dial.isWhole).map((value) => [dial.at(value), value]));
      for await (const [request, side] of search.tryEach([...values.keys()], sideOf)) {
        if (side === "passes") passing = values.get(request) as number;
        if (side === "passes" || !side) continue;
        [failing, lead] = [values.get(request) as number, side];
        break;
      }
    }
    const text = (x: number): string => (dial.isWhole ? x.toLocaleString("en-US") : String(x));
    return { lead, nearest: dial.at(passing), sentence: dial.sentence(text(passing), text(failing)) };
  }

  const dials = dialsOf(start.request).sort((a, b) => Number(b.isOdd) - Number(a.isOdd));
  const candidates = new Map(
    dials.flatMap((dial) => dial.others.map((value) => [dial.at(value), { dial, value }] as const)),
  );
  for await (const [request, side] of search.tryEach([...candidates.keys()], sideOf)) {
    const candidate = candidates.get(request);
    if (side === "passes" && candidate) return narrow(candidate.dial, candidate.value);
  }
  return undefined;
}
