import { expect, test } from "vitest";
import { measureClockOrigin } from "../../../src/check/judge/clock-origin.ts";
import { noting } from "./probed.ts";

test.each([
  ["is right", (trip) => trip],
  ["is far off", () => 1],
  ["is not a number", () => Number.NaN],
  ["is off by more than its own last bit", (trip) => trip + 2 ** -20],
  ["is rounded as on a clock below the trip itself", (trip) => trip + 2 ** -60],
  ["is rounded as on a clock beyond the working range", (trip) => 2 ** 42 + trip - 2 ** 42],
])("a first trip that %s shows no clock, and no more is asked", async (_, answer) => {
  const sent = [];
  const origin = await measureClockOrigin(noting({ simulate: ({ rttMs }) => [answer(rttMs / 2)] }, sent));
  expect([origin, sent.length]).toEqual([0, 1]);
});
