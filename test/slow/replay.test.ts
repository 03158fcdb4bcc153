import { describe, expect, test } from "vitest";
import { checkPort } from "../../src/index.ts";
import { ROOT, scratch, starterWith, storedFor } from "../support.ts";
import { build, QUICK } from "../zoo/build.ts";
import { DELIVERY, LOOP, MEAN, RANK, SENT } from "../zoo/faulty.ts";

describe("a replay", () => {
  const NO_BLOCKING = [DELIVERY, "arrival"];

  test("is not fooled by half a fix", async () => {
    const rounded = (name) => build([RANK, "Math.round((p / 100) * sorted.length)"])[name];
    const replay = await storedFor({
      ...build([]),
      percentile: rounded("percentile"),
      summarize: rounded("summarize"),
    });
    const report = await checkPort({ ...build([]), summarize: rounded("summarize") }, { replay });
    expect(report).toMatchObject({ verdict: "wrong", findings: [{ part: "summary" }] });
  });

  test.each([
    [
      "shares state between functions",
      ["sum + x, 0)", "sum + x, globalThis.left ?? 0)", SENT, `${SENT} globalThis.left = 1;`],
      {},
    ],
    [
      "wears out",
      [MEAN, `(globalThis.calls = (globalThis.calls ?? 0) + 1) > 60 ? process.exit(3) : ${MEAN}`],
      { only: "mean" },
    ],
    [
      "stops early in a round",
      [MEAN, `(globalThis.calls = (globalThis.calls ?? 0) + 1) > 60 ? process.exit(0) : ${MEAN}`],
      { only: "mean", batch: true },
    ],
  ])("is not fooled by a port that %s", async (_, edits, options) => {
    const port = { command: starterWith(edits) };
    const replay = await storedFor(port, { ...QUICK, ...options });
    expect((await checkPort(port, { ...QUICK, ...options, replay })).verdict).toBe("wrong");
  });

  test.each([
    ["is unchecked", { command: ["holcheck-no-such-program"] }],
    ["has no findings", build([])],
  ])("of a report that %s is a whole check", async (_, first) => {
    const replay = await storedFor(first);
    expect((await checkPort(build(NO_BLOCKING), { replay })).verdict).toBe("wrong");
  });

  test("is not fooled by a fix of the one request", async () => {
    const patched = build([DELIVERY, `count === 2 ? ${DELIVERY} : arrival`]);
    expect((await checkPort(patched, { ...QUICK, replay: `${ROOT}/test/stored/report-0.1.0.json` })).verdict).toBe(
      "wrong",
    );
  });

  test("runs the check again where the finding's requests show nothing by themselves", async () => {
    const path = `${scratch()}/report.json`;
    const port = build([LOOP, "while (i > 0 && draw() < lossRate) attempt += timeout;"]);
    await checkPort(port, { ...QUICK, report: path });
    expect(await checkPort(port, { replay: path })).toMatchObject({ verdict: "wrong", findings: [{ stage: "draws" }] });
  });
});
