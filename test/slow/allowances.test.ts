// --allow, in whole checks of ports that deviate.
import { describe, expect, test } from "vitest";
import { formatReport } from "../../src/index.ts";
import { checkEdited, KINDS, QUICK } from "../zoo/build.ts";
import { SEED, SENT, SORT } from "../zoo/faulty.ts";

const GO = KINDS["Go's generator"];
const causesIn = ({ findings }) => findings.map(({ cause }) => cause);

describe("an allowance", () => {
  const REFUSES_STREAMS = [SENT, `${SENT} if (streams < 1) throw new Error("no streams");`];

  test("is offered by the finding, accepts that deviation, and marks the report", async () => {
    expect((await checkEdited(REFUSES_STREAMS, GO, QUICK)).findings[0].advice).toContain('{ allow: "streams-guard" }');
    const report = await checkEdited(REFUSES_STREAMS, GO, { ...QUICK, allow: "streams-guard" });
    expect(report).toMatchObject({ verdict: "exact", complete: false, allowed: ["streams-guard"], warnings: [] });
    expect(formatReport(report, "text")).toMatch(/^exact \(incomplete: streams-guard allowed\)/);
  });

  test("hides no other guard", async () => {
    const edits = [...REFUSES_STREAMS, "rtoFactor > 0", "rtoFactor >= 0"];
    expect(causesIn(await checkEdited(edits, GO, { ...QUICK, allow: "streams-guard" }))).toEqual(["factor-guard"]);
  });

  test.each([
    ["seed-refused", [SEED, `seed < 0 ? missing() : ${SEED}`]],
    ["seed-32-bits", [SEED, "goRandom(BigInt.asIntN(32, BigInt(seed)))"]],
    ["changes-input", [SORT, "samples.sort((a, b) => a - b)"]],
    ["no-samples", ["samples.length === 0 ? 0 : ", ""]],
  ])("for %s leaves the port exact", async (allow, edits) => {
    const report = await checkEdited(edits, { generator: "go", random: false }, { ...QUICK, allow, skip: "summarize" });
    expect(report).toMatchObject({ verdict: "exact", findings: [], warnings: [] });
  });

  test("for `changes-input` is never called needless, since a port may change only long lists", async () => {
    const edits = [SORT, `samples.length > 50 ? samples.sort((a, b) => a - b) : ${SORT}`];
    const report = await checkEdited(edits, GO, { ...QUICK, allow: "changes-input", only: "percentile" });
    expect(report).toMatchObject({ verdict: "exact", warnings: [] });
  });

  test("is not called needless where its cases fall short of the requirement by rounding", async () => {
    const edits = ["rttMs / 2", "(streams < 1 ? 1 + 2 ** -50 : 1) * rttMs / 2"];
    const options = { ...QUICK, allow: "streams-guard", only: "compare/guards", require: "exact" };
    expect(await checkEdited(edits, GO, options)).toMatchObject({ verdict: "exact", warnings: [] });
  });

  test("for `changes-input` still has the answers judged", async () => {
    const report = await checkEdited([SORT, "samples.sort((a, b) => b - a)"], GO, { ...QUICK, allow: "changes-input" });
    expect(causesIn(report)).toEqual(["sorted-descending"]);
  });

  test.each(["streams-guard", "seed-sign", "fails-at-exit"])(
    "for %s that is not needed is a warning",
    async (allow) => {
      expect((await checkEdited([], GO, { ...QUICK, allow })).warnings).toEqual([
        expect.stringContaining(`${allow} is no longer needed`),
      ]);
    },
  );
});
