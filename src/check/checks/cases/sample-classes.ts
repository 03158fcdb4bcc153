// Requests for `percentile`, `mean` and `summarize`. Each input is split into classes (kinds of value, such as "sorted"
// or "negative"), and the requests cover combinations of those classes.
import type { SamplesRequest } from "../../../port/request.ts";
import type { Settings } from "../../plan/options.ts";
import { coveringRows, type Row, STRENGTH } from "./covering.ts";
import { type Rng, seededRng } from "./rng.ts";
import { requestsForSamples } from "./sample-edges.ts";

/**
 * The classes (ranges of values) of each input. A row picks one class for each input, and describes one list of
 * samples. The costly sizes are listed first, so that `coveringRows` uses them least often.
 */
export const SAMPLE_CLASSES = {
  size: ["thousands", "hundreds", "tens", "a few"],
  shape: ["equal", "few values", "sorted", "nearly sorted", "stray first", "stray last", "reversed", "shuffled"],
  sign: ["positive", "negative", "mixed"],
  p: ["low", "middle", "high"],
  values: ["whole", "fractional"],
} as const;
type SampleRow = Row<typeof SAMPLE_CLASSES>;

const SIZES = { thousands: [2049, 2400], hundreds: [101, 520], tens: [13, 60], "a few": [3, 6] } as const;

function generateSamples(row: SampleRow, { fraction, between, integer }: Rng, size: number): number[] {
  const drawValue = (): number => {
    const sign = { positive: 1, negative: -1, mixed: fraction() < 0.5 ? 1 : -1 }[row.sign];
    const magnitude = between(1, 10 * size);
    // Long lists get few decimals, which a port parses and prints much faster.
    const fractional = size > 1000 ? (Math.floor(magnitude * 100) + 0.5) / 100 : magnitude;
    return sign * (row.values === "whole" ? Math.floor(magnitude) : fractional);
  };
  const drawValues = (length: number): number[] => Array.from({ length }, drawValue);
  if (row.shape === "equal") return Array(size).fill(drawValue());
  if (row.shape === "few values") {
    const pool = drawValues(5);
    return Array.from({ length: size }, () => pool[integer(0, pool.length - 1)]);
  }
  if (row.shape === "shuffled") return drawValues(size);
  const sorted = Array.from(new Float64Array(drawValues(size)).sort());
  if (row.shape === "reversed") return sorted.reverse();
  if (row.shape === "sorted") return sorted;
  // An "already sorted?" shortcut with an off-by-one error misses a single misplaced sample at either end.
  if (row.shape === "stray first") return [...sorted.slice(-1), ...sorted.slice(0, -1)];
  if (row.shape === "stray last") return [...sorted.slice(1), sorted[0]];
  for (let swaps = Math.ceil(size / 500); swaps > 0; swaps--) {
    const [i, j] = [integer(0, (size >> 1) - 1), integer(size >> 1, size - 1)];
    [sorted[i], sorted[j]] = [sorted[j], sorted[i]];
  }
  return sorted;
}

function generateP(row: SampleRow, { between }: Rng): number {
  const p = { low: between(1, 10), middle: between(40, 60), high: between(90, 99.9) }[row.p];
  return row.values === "whole" ? Math.floor(p) : p;
}

export function* combinedSamples({ seed, depth }: Pick<Settings, "seed" | "depth">): Generator<SamplesRequest> {
  const rng = seededRng(seed);
  const rows = coveringRows(SAMPLE_CLASSES, STRENGTH[depth], rng.fraction);
  for (const row of rows.toSorted((a, b) => SIZES[a.size][0] - SIZES[b.size][0])) {
    const samples = generateSamples(row, rng, rng.integer(SIZES[row.size][0], SIZES[row.size][1]));
    // `summarize` returns the mean too. So to save time, only two shapes of long list are also sent to `mean`.
    const needsMean = row.size !== "thousands" || row.shape === "shuffled" || row.shape === "equal";
    yield* requestsForSamples(samples, generateP(row, rng)).filter(({ name }) => needsMean || name !== "mean");
  }
}
