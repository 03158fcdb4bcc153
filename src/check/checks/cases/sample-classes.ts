// The classes of each input of a statistic, and requests that combine them.
import type { SamplesRequest } from "../../../port/request.ts";
import type { Depth } from "../../depth.ts";
import type { Settings } from "../../options.ts";
import { coveringRows, type Row } from "./covering.ts";
import { type Dice, seededDice } from "./dice.ts";
import { everyRequest } from "./sample-edges.ts";

/** The costliest classes stand first. */
export const SAMPLE_CLASSES = {
  size: ["thousands", "hundreds", "tens", "a few"],
  shape: ["equal", "few values", "sorted", "nearly sorted", "reversed", "shuffled"],
  sign: ["positive", "negative", "mixed"],
  p: ["low", "middle", "high"],
  values: ["whole", "fractional"],
} as const;
type SampleRow = Row<typeof SAMPLE_CLASSES>;

const SIZES = { thousands: [2049, 2400], hundreds: [101, 520], tens: [13, 60], "a few": [3, 6] } as const;
const STRENGTH: Record<Depth, number> = { quick: 2, normal: 3, deep: 3 };
/**
 * The size at which each shape is sent once more. A recursion that goes one level deeper for each sample overflows its
 * stack there, and a selection that takes quadratic time still comes to an end.
 */
const BULK: Record<Depth, number> = { quick: 0, normal: 20_001, deep: 33_000 };

function samplesOf(row: SampleRow, { roll, between, whole }: Dice, size: number): number[] {
  const value = (): number => {
    const sign = { positive: 1, negative: -1, mixed: roll() < 0.5 ? 1 : -1 }[row.sign];
    const magnitude = between(1, 10 * size);
    // Long lists have short fractions, which a port reads and prints much sooner.
    const fractional = size > 1000 ? (Math.floor(magnitude * 100) + 0.5) / 100 : magnitude;
    return sign * (row.values === "whole" ? Math.floor(magnitude) : fractional);
  };
  const drawn = (length: number): number[] => Array.from({ length }, value);
  if (row.shape === "equal") return Array(size).fill(value());
  if (row.shape === "few values") {
    const few = drawn(5);
    return Array.from({ length: size }, () => few[whole(0, few.length - 1)]);
  }
  if (row.shape === "shuffled") return drawn(size);
  const sorted = Array.from(Float64Array.from(drawn(size)).sort());
  if (row.shape === "reversed") return sorted.reverse();
  for (let swaps = row.shape === "sorted" ? 0 : Math.ceil(size / 500); swaps > 0; swaps--) {
    const [i, j] = [whole(0, (size >> 1) - 1), whole(size >> 1, size - 1)];
    [sorted[i], sorted[j]] = [sorted[j], sorted[i]];
  }
  return sorted;
}

function pOf(row: SampleRow, { between }: Dice): number {
  const p = { low: between(1, 10), middle: between(40, 60), high: between(90, 99.9) }[row.p];
  return row.values === "whole" ? Math.floor(p) : p;
}

export function* combinedSamples({ seed, depth }: Pick<Settings, "seed" | "depth">): Generator<SamplesRequest> {
  const dice = seededDice(seed);
  const rows = coveringRows(SAMPLE_CLASSES, STRENGTH[depth], dice.roll);
  for (const row of rows.toSorted((a, b) => SIZES[a.size][0] - SIZES[b.size][0])) {
    yield* everyRequest(samplesOf(row, dice, dice.whole(SIZES[row.size][0], SIZES[row.size][1])), pOf(row, dice));
  }
}

export function* bulkSamples({ seed, depth }: Pick<Settings, "seed" | "depth">): Generator<SamplesRequest> {
  if (BULK[depth] === 0) return;
  const dice = seededDice(seed);
  const classes = { ...SAMPLE_CLASSES, size: ["thousands"], p: ["high"] } as const;
  for (const row of coveringRows(classes, depth === "deep" ? 2 : 1, dice.roll)) {
    const samples = samplesOf(row, dice, BULK[depth]);
    yield* everyRequest(samples, pOf(row, dice)).filter(({ name }) => name !== "mean");
  }
}
