import { expect, test } from "vitest";
import { knowsDraws, PROBE, probeWith } from "../../../src/check/judge/profile.ts";

test("the draws themselves are known where they are Go's, or the port lists them", () => {
  expect(["go", "reported", "inferred", "unknown"].filter((source) => knowsDraws({ source }))).toEqual([
    "go",
    "reported",
  ]);
});

test("a changed probe keeps its single stream, or a stream for each message", () => {
  expect(probeWith({ probe: PROBE }, { seed: 9 })).toEqual({ ...PROBE, seed: 9 });
  expect(probeWith({ probe: PROBE }, { count: 500 })).toMatchObject({ count: 500, streams: 500 });
  expect(probeWith({ probe: { ...PROBE, streams: 1 } }, { count: 500 })).toMatchObject({ count: 500, streams: 1 });
});
