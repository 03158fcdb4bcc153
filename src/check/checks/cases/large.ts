// The largest requests. They take most of the running time, so each is designed to catch several bugs.
import { simulate } from "../../../model/simulate.ts";
import type { SamplesRequest, SimulateRequest } from "../../../port/request.ts";
import { ORDINARY_SEEDS } from "../../judge/seeds.ts";
import type { Settings } from "../../plan/options.ts";
import type { Depth } from "../../report.ts";
import { typicalRuns } from "./run-edges.ts";
import { shuffledRange } from "./sample-edges.ts";

/** The message count of the longest run at each --depth: just past a power of two, so that a narrow counter wraps. */
export const LONGEST_RUN: Record<Depth, number> = { quick: 2 ** 13 + 10, normal: 2 ** 17 + 100, deep: 2 ** 20 + 100 };

/** Whether, on Go's draws, every message whose number is a power of two waits for the one before. */
function waitsAtEachPower(run: SimulateRequest): boolean {
  const [delays, unblocked] = [1, run.count].map((streams) => simulate(run, streams));
  for (let i = 1; i < run.count; i *= 2) if (delays[i] <= unblocked[i]) return false;
  return true;
}

/**
 * Returns runs that catch a message counter which wraps at a power of two.
 * - In `blockedRun`, the message at each power of two must wait. That catches a counter used for ordering.
 * - In `spacedRun`, no message waits. That catches a counter used for the send time.
 * - `threeStreamRun` has `blockedRun`'s link on three streams, for a counter that picks the stream. Depth quick omits
 *   it.
 *
 * The first two have one stream, so they also catch a per-stream counter.
 */
export function longestRuns({ seed, depth }: Pick<Settings, "seed" | "depth">): SimulateRequest[] {
  const count = LONGEST_RUN[depth];
  // Integer times are quick to print. A timeout spans hundreds of messages here, so nearly every message waits.
  const dense = { count, streams: 1, rttMs: 600, jitterMs: 0, rtoFactor: 2, intervalMs: 1 };
  const runs = typicalRuns(seed, Array(ORDINARY_SEEDS.max).fill(dense));
  const blockedRun = runs.find((run) => waitsAtEachPower({ ...run, count: 100 }) && waitsAtEachPower(run)) ?? runs[0];
  // At depth quick this run has integer times too, for speed. Another long run at that depth has fractional ones.
  const spaced = depth === "quick" ? { ...dense, intervalMs: 100_000 } : { count, streams: 1, intervalMs: 5000.3 };
  const [spacedRun, threeStreamRun] = typicalRuns(seed, [spaced, { ...dense, streams: 3 }]);
  return depth === "quick" ? [blockedRun, spacedRun] : [blockedRun, spacedRun, threeStreamRun];
}

/**
 * The lengths of the large sample lists. Each is at most four times the previous one, so that its timeout can be
 * estimated from the previous list's time. A port may be slow on only one ordering of samples, so every ordering gets
 * every length.
 */
const SAMPLE_SIZES: Record<Depth, number[]> = {
  quick: [10_000],
  normal: [10_001, 32_800, 2 ** 17 + 30],
  deep: [10_001, 32_800, 2 ** 17 + 30, 2 ** 19 - 100, 2 ** 20 + 30],
};

/** Returns `n` consecutive integers in ascending order. The first quarter are negative. */
function ascendingSamples(n: number): number[] {
  const list = [];
  for (let i = 0; i < n; i++) list.push(i - (n >> 2));
  return list;
}

/**
 * Returns `n` shuffled samples with few distinct values. One value fills just over half of the list, so in 2^17 samples
 * it overflows a 16-bit counter.
 */
function repetitiveSamples(n: number, salt: number): number[] {
  const [below, commonest] = [n >> 8, (n >> 1) + 1];
  const valueAt = (rank: number): number =>
    rank <= below ? -3 : rank <= below + commonest ? 2 : 3 + Math.floor((4 * rank) / n);
  return shuffledRange(n, salt).map(valueAt);
}

const [LOW_P, MIDDLE_P, HIGH_P] = [2.5, 40, 99.9];

/**
 * The orderings of samples to test. `p` is the percentile to request at the largest size. It is one that a naive
 * quickselect finds quickly in that ordering, where the opposite one (LOW_P for HIGH_P) could take far longer.
 */
const SHAPES: { samples: (n: number, salt: number) => number[]; p: number }[] = [
  { samples: (n, salt) => shuffledRange(n, salt).map((x) => x - (n >> 2)), p: LOW_P },
  { samples: repetitiveSamples, p: LOW_P },
  { samples: (n) => Array(n).fill(7), p: LOW_P },
  { samples: ascendingSamples, p: HIGH_P },
  { samples: (n) => ascendingSamples(n).with(0, n), p: HIGH_P },
  { samples: (n) => ascendingSamples(n).with(-1, -n), p: LOW_P },
  { samples: (n) => ascendingSamples(n).reverse(), p: HIGH_P },
];

/**
 * Yields a `percentile` request for every ordering in SHAPES at every size, with the ordering's own `p` at the largest.
 * If there are several sizes, the smallest gets the opposite `p` and also goes to `summarize`, and those in between get
 * MIDDLE_P. The shuffled samples go to `mean` and `summarize` at every size.
 */
export function* largeSamples({ seed, depth }: Pick<Settings, "seed" | "depth">): Generator<SamplesRequest> {
  const sizes = SAMPLE_SIZES[depth];
  for (const [step, size] of sizes.entries()) {
    const isFirstOfMany = step === 0 && sizes.length > 1;
    for (const shape of SHAPES) {
      const samples = shape.samples(size, seed);
      const oppositeP = shape.p === LOW_P ? HIGH_P : LOW_P;
      const p = isFirstOfMany ? oppositeP : step === sizes.length - 1 ? shape.p : MIDDLE_P;
      yield { name: "percentile", samples, p };
      if (shape === SHAPES[0] || isFirstOfMany) yield { name: "summarize", samples, p };
      if (shape === SHAPES[0]) yield { name: "mean", samples, p };
    }
  }
}
