// Reads the failing requests from a stored JSON report, for --replay. The report's options and verdict are not reused.
import * as v from "valibot";
import { CHANCE_LAWS } from "../../laws/index.ts";
import type { Request } from "../../port/request.ts";
import { BOOK_REQUEST, readStored } from "./stored.ts";

type ChanceLaw = keyof typeof CHANCE_LAWS;

export interface ReplayedFinding {
  readonly check: string;
  readonly requests: readonly Request[];
  /** The statistical test to run again, if the finding came from one. */
  readonly law?: ChanceLaw;
}

const FINDING_SCHEMA = v.pipe(
  v.object({
    check: v.string(),
    requests: v.array(BOOK_REQUEST),
    law: v.optional(v.picklist(Object.keys(CHANCE_LAWS) as ChanceLaw[])),
  }),
  v.check(({ law, requests }) => !law || requests.every(({ name }) => name === "simulate"), "its law needs a run"),
);

const REPORT_SCHEMA = v.pipe(
  v.any(),
  v.check((file) => file?.schema === 1 && Array.isArray(file.findings), "it is not a holcheck report of schema 1"),
  // A finished `unchecked` run has a finding that says why. With none, this is the placeholder written at the start.
  v.check(
    ({ verdict, findings }) => verdict !== "unchecked" || findings.length > 0,
    "its run never finished, so it has no requests. Run the check again",
  ),
  v.check(({ reference }) => !reference, "it is the report of a check against a recording. Run that check again"),
  v.object({ findings: v.array(FINDING_SCHEMA) }),
);

export function readReplay(path: string): ReplayedFinding[] {
  return readStored(path, REPORT_SCHEMA, "cannot be replayed").findings;
}
