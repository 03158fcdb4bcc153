// The `Reference` is what a port is compared with: the book's simulator, which is defined here, or a recording of the
// user's modified simulator (see recorded.ts). It says which checks there are, and how to identify a port.
import { WORKING_RANGE } from "../../laws/range.ts";
import type { Ask, PortError } from "../../port/connection.ts";
import type { ByName } from "../../port/named.ts";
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

/** The result of the first few requests to a port. Their answers and errors are judged later, with the checks. */
export interface Identification {
  readonly profile: DrawProfile;
  /** The extra config fields that the recording has and the port does not list. */
  readonly missingFields?: readonly string[];
  readonly answers: ReadonlyMap<Request, Float64Array>;
  readonly errors: readonly PortError[];
  /** Whether one of the requests was never sent. */
  readonly isCutShort: boolean;
}

export interface Reference {
  /** The path of the recording, or null for the book's simulator. */
  readonly file: string | null;
  readonly checks: readonly Check[];
  /** False for a recording that was made with only some of the checks. */
  readonly hasAllChecks: boolean;
  /** True for the book only. Its logic is known, so a finding can name a part of the port, such as `jitter`. */
  readonly hasParts: boolean;
  /**
   * For a recording: the extra config fields of its first answered run. holcheck sends them with its own probe runs,
   * since the port may need a valid value for each.
   */
  readonly further?: ByName;
  identify(ask: Ask, settings: Settings): Promise<Identification>;
  /** Returns a similar case with about a quarter of the messages or samples, to measure the port's speed on. */
  smallerThan(testCase: Case): Case | undefined;
  /**
   * Returns the report's notes on what was not tested. `tooBig` is a phrase such as "more than 10,000 messages".
   * `profile` is undefined if no `simulate` request was sent.
   */
  blindSpots(tooBig: string, settings: Settings, profile?: DrawProfile): string[];
}

export const BOOK_REFERENCE: Reference = {
  file: null,
  checks: CHECKS,
  hasAllChecks: true,
  hasParts: true,
  async identify(ask, { depth, seed }) {
    const { result = UNKNOWN_PROFILE, ...asked } = await trackRequests(ask, (watched) =>
      identifyDraws(watched, depth, seed),
    );
    return { ...asked, profile: result };
  },
  smallerThan: (one) =>
    ({ ...one, request: cutTo(one.request, Math.ceil(sizeOf(one.request) / MAX_SIZE_GROWTH)) }) as Case,
  blindSpots(tooBig, { depth }, profile) {
    const range = `times and samples outside ${WORKING_RANGE.least.toExponential()} to ${WORKING_RANGE.most.toExponential()}`;
    const ofDepth = `at depth ${depth}: ${tooBig}${DEPTHS[depth].extremes ? "" : `, and ${range}`}`;
    if (!profile || knowsDraws(profile)) return [ofDepth];
    const why = profile.offersRandom
      ? "`simulate` does not spend the draws of `random` in Go's order"
      : "the port does not answer `random`";
    return [ofDepth, `a loss rate that is off by less than about ${depth === "quick" ? 0.03 : 0.006}: ${why}`];
  },
};
