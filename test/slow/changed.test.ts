// What a recording catches of the bugs in the ports of changed simulators.
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { parseRequest, sizeOf } from "../../src/port/request.ts";
import { once, recordOf, starterWith } from "../support.ts";
import { checkEdited, KINDS } from "../zoo/build.ts";
import { CHANGED, IN_UNIX_TIME } from "../zoo/changed.ts";
import { shareOf } from "../zoo/judge.ts";

const GO = KINDS["Go's generator"];

/** The options for a check against a recording of this command, at the default depth. */
async function recorded(command, fields) {
  const { file, stderr } = await recordOf(command, fields, "");
  expect(stderr).toBe("");
  expect(readFileSync(file).length).toBeLessThan(1.6e6);
  return { reference: file };
}

const recordingOf = once(({ fields, edits }) => recorded(starterWith(edits), fields));
/** Half of a check's time goes to the statistics, which an edit to `simulate` cannot change. */
const checkRuns = async (simulator, edits) =>
  checkEdited(edits, GO, { ...(await recordingOf(simulator)), only: "simulate" });
const reportOn = once(async ({ simulator, bug }) => {
  const edits = [...simulator.edits, ...bug];
  const ofRuns = await checkRuns(simulator, edits);
  return ofRuns.passed ? checkEdited(edits, GO, { ...(await recordingOf(simulator)), skip: "simulate" }) : ofRuns;
});
const BUGGY = Object.values(CHANGED).flatMap((simulator) =>
  Object.entries(simulator.bugs).map(([name, bug]) => ({ simulator, name, bug })),
);

describe.each(Object.entries(CHANGED))("of a simulator with %s, a port", (_, simulator) => {
  const { edits } = simulator;

  test("that is right is exact", async () => {
    expect((await checkEdited(edits, GO, await recordingOf(simulator))).verdict).toBe("exact");
  });

  test("that rounds otherwise passes", async () => {
    const regrouped = [
      ...edits,
      "const arrival = attempt +",
      "const arrival = attempt + (",
      " + jitter;",
      " + jitter);",
    ];
    expect((await checkRuns(simulator, regrouped)).passed).toBe(true);
  });

  test.each(BUGGY.filter((port) => port.simulator === simulator))("that $name is wrong", async (port) => {
    expect((await reportOn(port)).verdict).toBe("wrong");
  });
});

test("of the bugs in a run, three in four are shown on at most three messages", async () => {
  const shown = [];
  for (const port of BUGGY) shown.push(parseRequest((await reportOn(port)).findings[0].requests.at(-1)));
  const sizes = shown.filter(({ name }) => name === "simulate").map(sizeOf);
  expect(await shareOf(sizes, (size) => size <= 3), sizes.join()).toBeGreaterThanOrEqual(0.75);
});

const QUEUEING = ["a send window of one", "a narrow link, and redundant copies"];
test.each(QUEUEING)("behind %s, a clock in Unix time is close", async (name) => {
  const simulator = CHANGED[name];
  const report = await checkRuns(simulator, [...simulator.edits, ...IN_UNIX_TIME]);
  expect(report.verdict).toBe("close");
});
