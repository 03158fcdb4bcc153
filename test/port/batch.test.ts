// Ports that get their requests in a file.
import { describe, expect, test } from "vitest";
import { checkPort } from "../../src/index.ts";
import { misbehaving, scratch } from "../support.ts";
import { QUICK } from "../zoo/build.ts";

const check = (command, options) => checkPort({ command }, { ...QUICK, batch: true, ...options });
const FEW = { only: ["state/samples", "fixtures/guards"] };

describe.concurrent("a right port", () => {
  test("may answer in the file, beside chatter that looks like answers", async () => {
    expect(await check(misbehaving("files"))).toMatchObject({ verdict: "exact", batch: true, warnings: [] });
  });

  test("that never exits costs the whole wait once, and gets a warning", async () => {
    const report = await check(misbehaving("lingering"), { only: "state/samples", startupTimeout: 3, timeout: 86_400 });
    expect(report).toMatchObject({ verdict: "exact", warnings: [expect.stringContaining("did not exit")] });
  });

  test("that stalls once gets a warning", async () => {
    const report = await check(misbehaving("stalling-once", `${scratch()}/mark`), { ...FEW, timeout: 2 });
    expect(report).toMatchObject({ verdict: "exact", warnings: [expect.stringContaining("stalled once")] });
  });
});

describe.concurrent("a wrong port", () => {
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
    ["flooding-file", "far more to the file"],
    ["making-folder", "other than a plain file"],
  ])("that is %s is unchecked", async (habit, message) => {
    const report = await check(misbehaving(habit), { ...FEW, startupTimeout: 3 });
    expect(report).toMatchObject({ verdict: "unchecked", findings: [{ message: expect.stringContaining(message) }] });
  });
});
