// Two tests whose chance of a false alarm is bounded, not approximated.

/** The most that one test raises a false alarm. docs/derivations.md adds them up. */
export const ALPHA = 1e-10;
const EVIDENCE = Math.log(2 / ALPHA);

/**
 * Whether `hits` in `trials` is believable at this chance, by the Chernoff bound on both tails.
 * The bound holds too where the trials go on until a set number have missed.
 * Where the count is the most surprising of several, `among` says of how many.
 */
export function believable(hits: number, trials: number, chance: number, among = 1): boolean {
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

/** An expected count, for a sentence. */
export function about(count: number): string {
  return `about ${count >= 100 ? Math.round(count) : Number(count.toPrecision(2))}`;
}
