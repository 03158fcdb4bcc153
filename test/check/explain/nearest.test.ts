import { expect, test } from "vitest";
import { MEAN, STREAM } from "../../zoo/faulty.ts";
import { GO, onlyFinding, upTo } from "./explained.ts";

test.each([
  [
    ["draw() * jitterMs", "draw() * Math.min(jitterMs, 475)"],
    "simulate 1 0 2 900 2 9 1 1",
    "Jitter 475 passes and 476 fails.",
    "simulate 1 0 2 475 2 1 1 1",
  ],
  [
    ["rttMs / 2", "rttMs / 2 + (i >= 700)"],
    "simulate 1 0 2 0 2 900 1 1",
    "700 messages pass and 701 fail.",
    "simulate 1 0 2 0 2 700 1 701",
  ],
  [
    [STREAM, `streams === 2 ? 0 : ${STREAM}`],
    "simulate 1 0 2 0 2 9 9 2",
    "1 stream passes and 2 fail.",
    "simulate 2 0.5 2 0 2 2 1 1",
  ],
  [
    [MEAN, `samples.length > 12 ? 0 : ${MEAN}`],
    `mean ${upTo(50)}`,
    "12 samples pass and 13 fail.",
    "mean 1 2 3 4 5 6 7 8 9 10 11 12",
  ],
])("the nearest request that passes shows a threshold: %j", async (edits, line, sentence, nearest) => {
  expect(await onlyFinding(edits, GO, [line])).toMatchObject({ nearest, message: expect.stringContaining(sentence) });
});
