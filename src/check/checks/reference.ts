// What a port is compared with: the book's simulator, or a recording of a team's own. All that differs between the two
// is in this one value. recorded.ts makes it for a recording.
import { WORKING_RANGE } from "../../laws/range.ts";
import type { Ask, PortError } from "../../port/connection.ts";
import type { Named } from "../../port/named.ts";
import { cutTo, type Request, sizeOf } from "../../port/request.ts";
import { MAX_SIZE_GROWTH } from "../../port/timeout.ts";
import { trackRequests } from "../judge/attempt.ts";
import type { Case } from "../judge/case.ts";
import { identifyDraws } from "../judge/identify.ts";
import { type DrawProfile, knowsDraws, UNKNOWN_PROFILE } from "../judge/profile.ts";
import { DEPTHS } from "../plan/depth.ts";
import type { Settings } from "../plan/options.ts";
import type { Check } from "./check.ts";
import { CHECKS } from "./table.ts";

/** What a few first requests show of a port, with their answers and errors. Those are judged along with the checks. */
export interface Identification {
  readonly profile: DrawProfile;
  readonly answers: ReadonlyMap<Request, Float64Array>;
  readonly errors: readonly PortError[];
  /** Whether one of the requests was never sent. */
  readonly isCutShort: boolean;
}

export interface Reference {
  /** The file of a recording, or null. */
  readonly file: string | null;
  readonly checks: readonly Check[];
  /** False for a recording that was made with only some of the checks. */
  readonly isWhole: boolean;
  /** Whether its logic is known. Only then can a finding name a part of the port, and a report count branches. */
  readonly hasParts: boolean;
  /** For a team's own simulator: values of its further fields that it accepts. */
  readonly further?: Named;
  identify(ask: Ask, settings: Settings): Promise<Identification>;
  /** A case like this one, with about a quarter of its messages or samples. */
  smallerThan(testCase: Case): Case | undefined;
  /**
   * What a run could not see. `larger` is the sizes beyond its own, in words. It has a `profile` if it sent any run.
   */
  blindSpots(larger: string, settings: Settings, profile?: DrawProfile): string[];
}

export const BOOK_REFERENCE: Reference = {
  file: null,
  checks: CHECKS,
  isWhole: true,
  hasParts: true,
  async identify(ask, { depth, seed }) {
    const { result = UNKNOWN_PROFILE, ...asked } = await trackRequests(ask, (watched) =>
      identifyDraws(watched, depth, seed),
    );
    return { ...asked, profile: result };
  },
  smallerThan: (one) =>
    ({ ...one, request: cutTo(one.request, Math.ceil(sizeOf(one.request) / MAX_SIZE_GROWTH)) }) as Case,
  blindSpots(larger, { depth }, profile) {
    const range = `times and samples outside ${WORKING_RANGE.least.toExponential()} to ${WORKING_RANGE.most.toExponential()}`;
    const ofDepth = `at depth ${depth}: ${larger}${DEPTHS[depth].extremes ? "" : `, and ${range}`}`;
    if (!profile || knowsDraws(profile)) return [ofDepth];
    const why = profile.offersRandom
      ? "`simulate` does not spend the draws of `random` in Go's order"
      : "the port does not answer `random`";
    return [ofDepth, `a loss rate that is off by less than about ${depth === "quick" ? 0.03 : 0.006}: ${why}`];
  },
};
