// Ports that get their requests in a file.
import { describe, expect, test } from "vitest";
import { checkPort } from "../src/index.ts";
import { misbehaving, NODE_PORT, scratch, starterWith } from "./support.ts";
import { QUICK } from "./zoo/build.ts";
import { ARRIVAL, DELIVERY, SEED } from "./zoo/faulty.ts";

const check = (command, options) => checkPort({ command }, { ...QUICK, batch: true, ...options });
const FEW = { only: ["state/samples", "fixtures/guards"] };

describe.concurrent("a right port", () => {
  test.each([
    ["on stdout", () => NODE_PORT, "exact", 10],
    ["in the file, beside chatter that looks like answers", () => misbehaving("files"), "exact", 10],
    ["with other rounding", () => starterWith([ARRIVAL, "attempt + (rttMs / 2 + jitter)"]), "close", 10],
    ["on other draws", () => starterWith([SEED, "goRandom(BigInt(seed) ^ 5n)"]), "equivalent", 15],
  ])("that answers %s is judged in few starts", async (_, command, verdict, most) => {
    const report = await check(command(), { depth: "normal" });
    expect(report).toMatchObject({ verdict, batch: true, warnings: [] });
    expect(report.starts).toBeLessThanOrEqual(most);
  });

  test("that stalls once gets a warning", async () => {
    const report = await check(misbehaving("stalling-once", `${scratch()}/mark`), { ...FEW, timeout: 2 });
    expect(report).toMatchObject({ verdict: "exact", warnings: [expect.stringContaining("stalled once")] });
  });
});

describe.concurrent("a wrong port", () => {
  test("gets the findings that it gets over a pipe, within 60 starts", async () => {
    const command = starterWith([DELIVERY, "arrival"]);
    const report = await check(command);
    expect(report.findings).toEqual((await check(command, { batch: false })).findings);
    expect(report.findings[0].cause).toBe("no-blocking");
    expect(report.starts).toBeLessThanOrEqual(60);
  });

  test.each([
    ["crashing", "exited with status 3"],
    ["crashing-unflushed", "exited with status 3"],
    ["skipping", "exited with status 0"],
    ["hanging", "no answer within 2 s"],
  ])("that is %s has that traced to its request", async (habit, message) => {
    const { verdict, findings } = await check(misbehaving(habit), { ...FEW, timeout: 2 });
    expect([verdict, findings]).toMatchObject([
      "wrong",
      [{ requests: ["mean"], message: expect.stringContaining(message) }],
    ]);
  });

  test.each([
    ["twice", "more answers than it got requests"],
    ["six-digits", "shortens numbers"],
    ["stillborn", "before its first answer"],
    ["silent", "HOLCHECK_REQUESTS"],
  ])("that is %s is unchecked", async (habit, message) => {
    const report = await check(misbehaving(habit), { ...FEW, startupTimeout: 3 });
    expect(report).toMatchObject({ verdict: "unchecked", findings: [{ message: expect.stringContaining(message) }] });
  });
});
