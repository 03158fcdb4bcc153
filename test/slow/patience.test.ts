// The waits that the defaults imply, at their real length.
import { expect, test } from "vitest";
import { checkPort } from "../../src/index.ts";
import { misbehaving } from "../support.ts";

test.concurrent.each([
  ["building 30000", "exact", undefined],
  ["slow", "exact", undefined],
  ["unflushed", "unchecked", "only once its input is closed"],
  ["hanging", "wrong", "no answer within 10 s"],
])("with default options, a port that is %s is %s", async (habit, verdict, message) => {
  const report = await checkPort({ command: misbehaving(...habit.split(" ")) });
  if (verdict === "exact") expect(report).toMatchObject({ starts: 1, warnings: [] });
  expect(report).toMatchObject({ verdict, findings: message ? [{ message: expect.stringContaining(message) }] : [] });
});
