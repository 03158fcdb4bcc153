// The table of checks for a team's own reference. They keep their ids, and their cases are the recorded ones.
import type { Case } from "../judge/case.ts";
import type { Recording } from "../plan/recording.ts";
import { comparesNothing } from "../report.ts";
import type { Check } from "./check.ts";
import { CHECKS } from "./table.ts";

/** A right simulator that drops messages would break every law. */
const NO_LAWS = "no law or test of chance runs against a recording";
const NO_CASES = "the recording has no case for it";

export function checksAgainst({ cases }: Recording): Check[] {
  return CHECKS.map((check) => {
    const own = cases
      .filter((recorded) => recorded.check === check.id)
      .map((recorded): Case => ({ kind: "recorded", request: recorded.request, recorded }));
    const skip = (): string | false => (comparesNothing(check.id) ? NO_LAWS : own.length === 0 && NO_CASES);
    return { ...check, skip, cases: () => own };
  });
}
