/** From best to worst. */
export const VERDICTS = ["exact", "close", "equivalent", "unchecked", "wrong"] as const;
export type Verdict = (typeof VERDICTS)[number];

export const REQUIREMENTS = ["exact", "close", "equivalent"] as const;
export type Requirement = (typeof REQUIREMENTS)[number];

/** A sort comparator: positive if `a` is worse than `b`. */
export function compareVerdicts(a: Verdict, b: Verdict): number {
  return VERDICTS.indexOf(a) - VERDICTS.indexOf(b);
}

export function worstVerdict(verdicts: readonly Verdict[]): Verdict {
  return verdicts.reduce((a, b) => (compareVerdicts(a, b) >= 0 ? a : b), "exact");
}

export function isAtLeast(verdict: Verdict, requirement: Requirement): boolean {
  return compareVerdicts(verdict, requirement) <= 0;
}
