// Against a recording, only two things are asked that it does not hold: the port's fields, and where its clock starts.
import { expect, test } from "vitest";
import { recordedReference } from "../../../src/check/checks/recorded.ts";
import { SizeRamp } from "../../../src/check/checks/size-ramp.ts";
import { readRecording } from "../../../src/check/plan/recording.ts";
import { checkPort, formatReport } from "../../../src/index.ts";
import { STORED_RECORDING, starterWith } from "../../support.ts";
import { KCP } from "../../zoo/changed.ts";

const OPTIONS = { reference: STORED_RECORDING, only: "state/runs" };
const check = (...edits) => checkPort({ command: starterWith([...KCP.edits, ...edits]) }, OPTIONS);

test("a port that lists a field which the recording lacks is unchecked, and one that spells a field otherwise is not", async () => {
  const report = await check("{ maxBackoff: 0", '{ mode: "low latency", maxBackoff: 0');
  expect(formatReport(report)).toMatch(
    /^unchecked.*stale-recording.*has the field `mode`, which the recording lacks\. If/s,
  );
  const respelled = [
    "{ maxBackoff: 0",
    "{ max_backoff: 0",
    "intervalMs, maxBackoff",
    "intervalMs, max_backoff: maxBackoff",
  ];
  expect((await check(...respelled)).verdict).toBe("exact");
});

test("after a field is renamed, the finding names what each side lacks, and blames neither", async () => {
  const { findings } = await check(
    "{ maxBackoff: 0",
    "{ cap: 0",
    "intervalMs, maxBackoff",
    "intervalMs, cap: maxBackoff",
  );
  expect(findings.find(({ cause }) => cause === "stale-recording").message).toBe(
    "The port has the field `cap`, which the recording lacks. The recording has the field `maxBackoff`, which the port " +
      "lacks. If your Go has changed since it was recorded, record it again. If not, change the port.",
  );
});

test("a nested field is the same as its members, and a default may be a bigint", async () => {
  const listing = (members) => check("{ maxBackoff: 0, maxAttempts: 0 }", `{ max: { ${members} } }`);
  expect((await listing("backoff: 0n, attempts: 0")).verdict).toBe("exact");
  expect((await listing("backoff: 0, attempts: 0, rto: 0")).findings[0].message).toContain("the field `max_rto`");
});

test("a failing port whose `fields` lacks a recorded field is told that first", async () => {
  const { findings } = await check("{ maxBackoff: 0, maxAttempts: 0 }", "{ maxAttempts: 0 }", "<= maxBackoff", "<= 0");
  expect(findings[0].message).toMatch(/^The recording has the field `maxBackoff`, which the port's `fields` lacks\. /);
});

test.each([
  ["crashes", "wrong", "process.exit(3)"],
  ["refuses", "exact", "throw 1"],
])("a port that %s on the probe of its clock is %s", async (_, verdict, how) => {
  expect((await check("const delays", `if (rttMs < 0.1) ${how}; const delays`)).verdict).toBe(verdict);
});

test("a long run is reached by way of recorded runs, and no run is cut down", async () => {
  const { cases } = readRecording(STORED_RECORDING);
  const longest = { ...cases[0], request: { ...cases[0].request, count: 50_000 } };
  const middle = [9000, 13_000, 20_000].map((count) => ({ ...longest, request: { ...longest.request, count } }));
  const reference = recordedReference(
    { cases: [longest, ...middle, cases[0]], lossLimits: [] },
    { depth: "normal", allow: [] },
    new Map(),
  );
  const steps = new SizeRamp(reference).stepsBelow({ kind: "recorded", request: longest.request });
  expect(steps.map(({ recorded }) => recorded)).toEqual(middle.slice(0, 2));
});
