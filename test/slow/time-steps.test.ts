// The cause `time-steps`, in whole checks of ports that keep their times in steps.
import { describe, expect, test } from "vitest";
import { checkEdited, KINDS, QUICK } from "../zoo/build.ts";
import { DELIVERY, JITTER, SENT, TIMEOUT } from "../zoo/faulty.ts";

const GO = KINDS["Go's generator"];
const RUNS = { ...QUICK, only: "simulate" };
const TICKS = ["delivery - sent", "Math.round(delivery * 1e4) / 1e4 - Math.round(sent * 1e4) / 1e4"];
/** Every time is cut to whole units as it is made, as with a time.Duration. */
const cutTo = (perMs) => {
  const cut = (time) => `Math.trunc((${time}) * ${perMs}) / ${perMs}`;
  return [
    SENT,
    `const sent = i * ${cut("intervalMs")};`,
    TIMEOUT,
    cut(TIMEOUT),
    JITTER,
    cut(JITTER),
    "rttMs / 2",
    cut("rttMs / 2"),
  ];
};

describe("a port that keeps its times in steps", () => {
  test.each([
    ["100 ns", TICKS, [], []],
    ["1 ns", cutTo(1e6), [], []],
    ["100 ns", TICKS, [DELIVERY, "arrival"], ["no-blocking"]],
    ["1 µs", cutTo(1e3), ["rttMs / 2", "rttMs"], ["full-rtt"]],
  ])("of %s is told the step, and its other fault is not hidden: %#", async (unit, steps, bug, causes) => {
    const { findings } = await checkEdited([...steps, ...bug], GO, RUNS);
    expect(findings.map(({ cause }) => cause)).toEqual(["time-steps", ...causes]);
    expect(findings[0]).toMatchObject({
      part: null,
      nearest: null,
      message: expect.stringContaining(`multiples of ${unit},`),
    });
  });

  const IN_NANOSECONDS = cutTo(1e6).map((text) => text.replaceAll("trunc", "round"));
  test.each([
    ["retransmission", ["rtoFactor > 0 ? rtoFactor", "rtoFactor > 0 ? Math.trunc(rtoFactor)"]],
    ["jitter", ["draw() * jitterMs", "draw() * Math.min(jitterMs, 250)"]],
    ["delivery", ["i % Math.max(streams, 1)", "i % Math.min(Math.max(streams, 1), 64)"]],
  ])("and has a fault in the %s is not sent to its sound generator", async (part, bug) => {
    const { findings } = await checkEdited([...IN_NANOSECONDS, ...bug], GO, { only: "simulate" });
    expect(findings).toMatchObject([{ cause: "time-steps" }, { part }]);
  });

  test("is not what a port with one whole delay for all messages is", async () => {
    const { findings } = await checkEdited(["delivery - sent", "7"], GO, RUNS);
    expect(findings.map(({ cause }) => cause)).not.toContain("time-steps");
  });
});
