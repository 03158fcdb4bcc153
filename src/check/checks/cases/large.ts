// The largest requests. They take most of a check's time, so each is made to tell as much as it can.
import { simulate } from "../../../model/simulate.ts";
import type { SamplesRequest, SimulateRequest } from "../../../port/request.ts";
import { ORDINARY_SEEDS } from "../../judge/seeds.ts";
import type { Settings } from "../../plan/options.ts";
import type { Depth } from "../../report.ts";
import { typicalRuns } from "./run-edges.ts";
import { shuffledRange } from "./sample-edges.ts";

/** The messages in the longest run of each depth. Each is just past a power of two, where a narrow counter wraps. */
export const LONGEST_RUN: Record<Depth, number> = { quick: 2 ** 13 + 10, normal: 2 ** 17 + 100, deep: 2 ** 20 + 100 };

/** Whether, on Go's draws, every message whose number is a power of two waits for the one before. */
function waitsAtEachPower(run: SimulateRequest): boolean {
  const [delays, unblocked] = [1, run.count].map((streams) => simulate(run, streams));
  for (let i = 1; i < run.count; i *= 2) if (delays[i] <= unblocked[i]) return false;
  return true;
}

/**
 * Three runs that catch a message counter which wraps at a power of two.
 * - In `waiting`, the message at each power of two must wait. That shows a counter which decides the order.
 * - In `apart`, no message waits. That shows a counter which decides the send time.
 * - `dealt` has three streams. The other two have one, and so also catch a counter within a stream.
 */
export function longestRuns({ seed, depth }: Pick<Settings, "seed" | "depth">): SimulateRequest[] {
  const count = LONGEST_RUN[depth];
  // Whole times are quick to print. A timeout spans hundreds of messages here, so nearly every message waits.
  const crowded = { count, streams: 1, rttMs: 600, jitterMs: 0, rtoFactor: 2, intervalMs: 1 };
  const seeds = typicalRuns(seed, Array(ORDINARY_SEEDS.max).fill(crowded));
  const waiting = seeds.find((run) => waitsAtEachPower({ ...run, count: 100 }) && waitsAtEachPower(run)) ?? seeds[0];
  // At depth quick this run has whole times too, to save time. Another long run of that depth has fractional ones.
  const far = depth === "quick" ? { ...crowded, intervalMs: 100_000 } : { count, streams: 1, intervalMs: 5000.3 };
  const [apart, dealt] = typicalRuns(seed, [far, { ...crowded, streams: 3 }]);
  return depth === "quick" ? [waiting, apart] : [waiting, apart, dealt];
}

/**
 * Each size is at most four times the one before, so that its timeout can be worked out from that one. A port may be
 * slow on one order of samples alone, so each order goes through every size.
 */
const SAMPLE_SIZES: Record<Depth, number[]> = {
  quick: [10_000],
  normal: [10_001, 32_800, 2 ** 17 + 30],
  deep: [10_001, 32_800, 2 ** 17 + 30, 2 ** 19 - 100, 2 ** 20 + 30],
};

/** Distinct whole numbers in order, of both signs. */
function rising(n: number): number[] {
  const list = [];
  for (let i = 0; i < n; i++) list.push(i - (n >> 2));
  return list;
}

/** One value fills just over half of the list. In 2^17 samples, it comes more often than 16 bits can count. */
function fewValues(n: number, salt: number): number[] {
  const [below, commonest] = [n >> 8, (n >> 1) + 1];
  const valueAt = (rank: number): number =>
    rank <= below ? -3 : rank <= below + commonest ? 2 : 3 + Math.floor((4 * rank) / n);
  return shuffledRange(n, salt).map(valueAt);
}

const [LOW, MIDDLE, HIGH] = [2.5, 40, 99.9];

/**
 * Each order of samples, with the p for its longest list. A naive quickselect would take far longer on a p at the other
 * end.
 */
const SHAPES: { samples: (n: number, salt: number) => number[]; p: number }[] = [
  { samples: (n, salt) => shuffledRange(n, salt).map((x) => x - (n >> 2)), p: LOW },
  { samples: fewValues, p: LOW },
  { samples: (n) => Array(n).fill(7), p: LOW },
  { samples: rising, p: HIGH },
  { samples: (n) => rising(n).with(0, n), p: HIGH },
  { samples: (n) => rising(n).with(-1, -n), p: LOW },
  { samples: (n) => rising(n).reverse(), p: HIGH },
];

/**
 * Every order of samples at every size. Each gets its own p at the largest size, the opposite p at the smallest, and
 * the middle p in between. The shuffled samples also go to `mean` and `summarize` at every size.
 */
export function* largeSamples({ seed, depth }: Pick<Settings, "seed" | "depth">): Generator<SamplesRequest> {
  const sizes = SAMPLE_SIZES[depth];
  for (const [step, size] of sizes.entries()) {
    const isFirstOfMany = step === 0 && sizes.length > 1;
    for (const shape of SHAPES) {
      const samples = shape.samples(size, seed);
      const otherEnd = shape.p === LOW ? HIGH : LOW;
      const p = isFirstOfMany ? otherEnd : step === sizes.length - 1 ? shape.p : MIDDLE;
      yield { name: "percentile", samples, p };
      if (shape === SHAPES[0] || isFirstOfMany) yield { name: "summarize", samples, p };
      if (shape === SHAPES[0]) yield { name: "mean", samples, p };
    }
  }
}
