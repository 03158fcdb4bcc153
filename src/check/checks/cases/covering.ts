// Covering arrays, as in pairwise testing. Each input is split into classes (kinds of value), and a row picks one class
// for each input. Nearly all real bugs need at most three conditions at once. So a few hundred rows that contain every
// triple of classes can replace the tens of thousands of full combinations.
import type { Depth } from "../../report.ts";

/** How many inputs are covered in every combination, at each --depth: 2 is all pairs, and 3 is all triples. */
export const STRENGTH: Record<Depth, number> = { quick: 2, normal: 3, deep: 3 };

export type Classes = Record<string, readonly string[]>;
/** One test case in outline: a class of values for each input, such as { loss: "heavy", streams: "one" }. */
export type Row<C extends Classes> = { [Input in keyof C]: C[Input][number] };

/** How many random candidates are made for each row. The one that covers the most new combinations is kept. */
const CANDIDATES_PER_ROW = 12;

function listSubsets(size: number, from: readonly number[]): number[][] {
  if (size === 0) return [[]];
  return from.flatMap((first, i) => listSubsets(size - 1, from.slice(i + 1)).map((rest) => [first, ...rest]));
}

/**
 * Returns rows that cover every combination of classes of any `strength` inputs. Rows that satisfy `isPreferred` are
 * used if the search finds any.
 *
 * Put the costly classes first in the first input. They are covered first, while each row still covers many new
 * combinations, so they get the fewest rows.
 */
export function coveringRows<C extends Classes>(
  classes: C,
  strength: number,
  random: () => number,
  isPreferred: (row: Row<C>) => boolean = () => true,
): Row<C>[] {
  const inputs = Object.keys(classes);
  const sizes = inputs.map((input) => classes[input].length);
  const toRow = (picks: number[]): Row<C> =>
    Object.fromEntries(inputs.map((input, i) => [input, classes[input][picks[i]]])) as Row<C>;
  // For each group of `strength` inputs: which combinations of their classes some row already has.
  const groups = listSubsets(strength, [...sizes.keys()]).map((members) => ({
    members,
    covered: new Uint8Array(members.reduce((product, i) => product * sizes[i], 1)),
  }));
  const indexIn = (members: number[], picks: number[]): number =>
    members.reduce((index, i) => index * sizes[i] + picks[i], 0);
  const countNewlyCovered = (picks: number[]): number =>
    groups.reduce((gain, { members, covered }) => gain + 1 - covered[indexIn(members, picks)], 0);

  function randomPicksWith(members: number[], index: number): number[] {
    const picks = sizes.map((size) => Math.floor(random() * size));
    let rest = index;
    for (const i of members.toReversed()) {
      picks[i] = rest % sizes[i];
      rest = Math.floor(rest / sizes[i]);
    }
    return picks;
  }

  const rows: Row<C>[] = [];
  for (const isAcceptable of [isPreferred, () => true]) {
    for (const { members, covered } of groups) {
      for (let index = 0; index < covered.length; index++) {
        if (covered[index]) continue;
        const candidates = Array.from({ length: CANDIDATES_PER_ROW }, () => randomPicksWith(members, index));
        const ranked = candidates
          .map((picks) => ({ picks, gain: countNewlyCovered(picks) }))
          .sort((a, b) => b.gain - a.gain);
        const best = ranked.find(({ picks }) => isAcceptable(toRow(picks)))?.picks;
        if (!best) continue;
        for (const group of groups) group.covered[indexIn(group.members, best)] = 1;
        rows.push(toRow(best));
      }
    }
  }
  return rows;
}
