// Ports that get their requests in a file.
import { describe, expect, test } from "vitest";
import { checkPort } from "../../src/index.ts";
import { misbehaving } from "../support.ts";
import { QUICK } from "../zoo/build.ts";

const check = (command, options) => checkPort({ command }, { ...QUICK, batch: true, ...options });
const FEW = { only: ["state/samples", "fixtures/guards"] };

describe.concurrent("a right port", () => {
  test("may answer in the file, beside chatter that looks like answers", async () => {
    expect(await check(misbehaving("files"))).toMatchObject({ verdict: "exact", batch: true, warnings: [] });
  });
});

describe.concurrent("a wrong port", () => {
  test.each([
    ["crashing", "exited with status 3"],
    ["crashing-unflushed", "exited with status 3"],
    ["skipping", "exited with status 0"],
  ])("that is %s has that traced to its request", async (habit, message) => {
    const { verdict, findings } = await check(misbehaving(habit), FEW);
    expect([verdict, findings]).toMatchObject([
      "wrong",
      [{ requests: ["mean"], message: expect.stringContaining(message) }],
    ]);
  });

  test.each([
    ["twice", "more answers than it got requests"],
    ["six-digits", "shortens numbers"],
    ["stillborn", "before its first answer"],
    ["flooding-file", "far more to the file"],
    ["making-folder", "other than a plain file"],
  ])("that is %s is unchecked", async (habit, message) => {
    const report = await check(misbehaving(habit), FEW);
    expect(report).toMatchObject({ verdict: "unchecked", findings: [{ message: expect.stringContaining(message) }] });
  });
});
