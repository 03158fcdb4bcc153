// Takes the requests of a stored report, for --replay, and nothing else.
import * as v from "valibot";
import { CHANCE_LAWS } from "../../laws/index.ts";
import type { Request } from "../../port/request.ts";
import { readStored, STORED_REQUEST } from "./stored.ts";

type ChanceLaw = keyof typeof CHANCE_LAWS;

export interface ReplayedFinding {
  readonly check: string;
  readonly requests: readonly Request[];
  /** What to judge its run by, where no single delay is wrong. */
  readonly law?: ChanceLaw;
}

const FINDING = v.pipe(
  v.object({
    check: v.string(),
    requests: v.array(STORED_REQUEST),
    law: v.optional(v.picklist(Object.keys(CHANCE_LAWS) as ChanceLaw[])),
  }),
  v.check(({ law, requests }) => !law || requests.every(({ name }) => name === "simulate"), "its law needs a run"),
);

const REPORT = v.pipe(
  v.any(),
  v.check((file) => file?.schema === 1 && Array.isArray(file.findings), "it is not a holcheck report of schema 1"),
  // A run that ends `unchecked` has a finding that says why.
  v.check(
    ({ verdict, findings }) => verdict !== "unchecked" || findings.length > 0,
    "its run never finished, so it has no requests. Run the check again",
  ),
  v.check(({ reference }) => !reference, "it is the report of a check against a recording. Run that check again"),
  v.object({ findings: v.array(FINDING) }),
);

export function readReplay(path: string): ReplayedFinding[] {
  return readStored(path, REPORT, "cannot be replayed").findings;
}
