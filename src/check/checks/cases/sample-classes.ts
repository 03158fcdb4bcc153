// The classes of each input of a statistic, and requests that combine them.
import type { SamplesRequest } from "../../../port/request.ts";
import type { Settings } from "../../plan/options.ts";
import type { Depth } from "../../report.ts";
import { coveringRows, type Row } from "./covering.ts";
import { type Rng, seededRng } from "./rng.ts";
import { requestsForSamples } from "./sample-edges.ts";

/** The costliest classes stand first. */
export const SAMPLE_CLASSES = {
  size: ["thousands", "hundreds", "tens", "a few"],
  shape: ["equal", "few values", "sorted", "nearly sorted", "stray first", "stray last", "reversed", "shuffled"],
  sign: ["positive", "negative", "mixed"],
  p: ["low", "middle", "high"],
  values: ["whole", "fractional"],
} as const;
type SampleRow = Row<typeof SAMPLE_CLASSES>;

const SIZES = { thousands: [2049, 2400], hundreds: [101, 520], tens: [13, 60], "a few": [3, 6] } as const;
const STRENGTH: Record<Depth, number> = { quick: 2, normal: 3, deep: 3 };

function samplesOf(row: SampleRow, { fraction, between, integer }: Rng, size: number): number[] {
  const value = (): number => {
    const sign = { positive: 1, negative: -1, mixed: fraction() < 0.5 ? 1 : -1 }[row.sign];
    const magnitude = between(1, 10 * size);
    // Long lists have short fractions, which a port reads and prints much sooner.
    const fractional = size > 1000 ? (Math.floor(magnitude * 100) + 0.5) / 100 : magnitude;
    return sign * (row.values === "whole" ? Math.floor(magnitude) : fractional);
  };
  const drawn = (length: number): number[] => Array.from({ length }, value);
  if (row.shape === "equal") return Array(size).fill(value());
  if (row.shape === "few values") {
    const few = drawn(5);
    return Array.from({ length: size }, () => few[integer(0, few.length - 1)]);
  }
  if (row.shape === "shuffled") return drawn(size);
  const sorted = Array.from(new Float64Array(drawn(size)).sort());
  if (row.shape === "reversed") return sorted.reverse();
  if (row.shape === "sorted") return sorted;
  // A test for sorted input that is off by one misses a single stray sample at one end.
  if (row.shape === "stray first") return [...sorted.slice(-1), ...sorted.slice(0, -1)];
  if (row.shape === "stray last") return [...sorted.slice(1), sorted[0]];
  for (let swaps = Math.ceil(size / 500); swaps > 0; swaps--) {
    const [i, j] = [integer(0, (size >> 1) - 1), integer(size >> 1, size - 1)];
    [sorted[i], sorted[j]] = [sorted[j], sorted[i]];
  }
  return sorted;
}

function pOf(row: SampleRow, { between }: Rng): number {
  const p = { low: between(1, 10), middle: between(40, 60), high: between(90, 99.9) }[row.p];
  return row.values === "whole" ? Math.floor(p) : p;
}

export function* combinedSamples({ seed, depth }: Pick<Settings, "seed" | "depth">): Generator<SamplesRequest> {
  const rng = seededRng(seed);
  const rows = coveringRows(SAMPLE_CLASSES, STRENGTH[depth], rng.fraction);
  for (const row of rows.toSorted((a, b) => SIZES[a.size][0] - SIZES[b.size][0])) {
    const samples = samplesOf(row, rng, rng.integer(SIZES[row.size][0], SIZES[row.size][1]));
    // `summarize` gives the mean too. So to save time, only two orders of a long list are also sent to `mean`.
    const needsMean = row.size !== "thousands" || row.shape === "shuffled" || row.shape === "equal";
    yield* requestsForSamples(samples, pOf(row, rng)).filter(({ name }) => needsMean || name !== "mean");
  }
}
