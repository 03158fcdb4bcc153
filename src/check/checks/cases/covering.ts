// Covering arrays. Most real failures need one or two conditions at once and nearly all need three at most, so a few
// hundred rows that hold every three classes together stand in for the tens of thousands of full combinations.

export type Classes = Record<string, readonly string[]>;
/** One test case in outline: a class of values for each input, such as { loss: "heavy", streams: "one" }. */
export type Row<C extends Classes> = { [Input in keyof C]: C[Input][number] };

/** Each row is filled in at random this many times, and the one that covers the most new combinations is taken. */
const TRIES = 12;

function subsets(size: number, from: readonly number[]): number[][] {
  if (size === 0) return [[]];
  return from.flatMap((first, i) => subsets(size - 1, from.slice(i + 1)).map((rest) => [first, ...rest]));
}

/**
 * Gives rows so that, for any `strength` inputs and one class of each, some row has those classes. Rows that are
 * `isPreferred` are used wherever the search finds one. The first classes of the first input get the fewest rows, so
 * put the costly ones there.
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
  const groups = subsets(strength, [...sizes.keys()]).map((members) => ({
    members,
    covered: new Uint8Array(members.reduce((product, i) => product * sizes[i], 1)),
  }));
  const indexIn = (members: number[], picks: number[]): number =>
    members.reduce((index, i) => index * sizes[i] + picks[i], 0);
  const gainOf = (picks: number[]): number =>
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
        const candidates = Array.from({ length: TRIES }, () => randomPicksWith(members, index));
        const ranked = candidates.map((picks) => ({ picks, gain: gainOf(picks) })).sort((a, b) => b.gain - a.gain);
        const best = ranked.find(({ picks }) => isAcceptable(toRow(picks)))?.picks;
        if (!best) continue;
        for (const group of groups) group.covered[indexIn(group.members, best)] = 1;
        rows.push(toRow(best));
      }
    }
  }
  return rows;
}
