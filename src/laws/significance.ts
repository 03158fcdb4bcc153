// Two tests whose chance of a false alarm is bounded by an exact inequality, and not approximated.
//
// On independent draws, a whole check fails a right port less than once in a million times:
// - At most 9,000 counts, distributions and repeats are tested, at ALPHA each. That is under 9e-7.
// - Two seeds or two loss rates give the same run at 2^-64, twice for each of --runs. That is under 1e-14.
// - Each of under 1e9 messages is lost more often than a law's slack allows at 2^-80. That is under 1e-15.

/** The greatest chance that one test raises a false alarm. */
export const ALPHA = 1e-10;
const EVIDENCE = Math.log(2 / ALPHA);

/**
 * Whether `hits` in `trials` is believable at this chance, by the Chernoff bound on both tails.
 * The bound holds too where the trials go on until a set number have missed.
 * Where the count is the most surprising of several, `among` says of how many.
 */
export function isPlausibleCount(hits: number, trials: number, chance: number, among = 1): boolean {
  const surprise = (seen: number, expected: number): number => (seen === 0 ? 0 : seen * Math.log(seen / expected));
  return surprise(hits, trials * chance) + surprise(trials - hits, trials * (1 - chance)) <= EVIDENCE + Math.log(among);
}

/** How far the distribution of `count` independent samples may be from the true one: Dvoretzky-Kiefer-Wolfowitz. */
export function dkwBound(count: number): number {
  return Math.sqrt(EVIDENCE / (2 * count));
}

export function percent(share: number): string {
  return `${Number((100 * share).toPrecision(4))}%`;
}

/** Ends a sentence that gives a count. */
export function againstChance(counted: string, expected: number): string {
  const rounded = expected >= 100 ? Math.round(expected) : Number(expected.toPrecision(2));
  return `${counted}. The model expects about ${rounded}, and chance does not explain the gap.`;
}
