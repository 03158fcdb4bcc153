import { expect, test } from "vitest";
import { measureClockOrigin } from "../../../src/check/judge/clock-origin.ts";
import { noting } from "./probed.ts";

/** A lossless simulator whose clock starts at `origin`. `travel` turns a one-way time into the time on the way. */
const simulator =
  (origin, travel = (trip) => trip, finish = (delays) => delays) =>
  ({ rttMs, count, intervalMs }) => {
    const sendTimes = Array.from({ length: count }, (_, i) => origin + i * intervalMs);
    return finish(sendTimes.map((sent) => sent + travel(rttMs / 2) - sent));
  };
const UNIX = 1.7e12;

test.each([
  ["is the book's", simulator(UNIX)],
  ["multiplies the trip", simulator(UNIX, (trip) => 1.1 * trip)],
  ["adds a time on the wire", simulator(UNIX, (trip) => trip + 0.3)],
  ["has a least trip", simulator(UNIX, (trip) => Math.max(trip, 0.02))],
  ["sorts its delays", simulator(UNIX, undefined, (delays) => delays.sort((a, b) => b - a))],
  ["drops what is past a deadline", simulator(UNIX, undefined, (delays) => delays.filter((delay) => delay < 100))],
])("a clock in Unix time is found where the simulator %s", async (_, simulate) => {
  expect(await measureClockOrigin(noting({ simulate }))).toBe(2 ** 41);
});

test("a clock that starts after a second is found too", async () => {
  expect(await measureClockOrigin(noting({ simulate: simulator(1000) }))).toBe(1024);
});

const inSteps = (step) => (delays) => delays.map((delay) => Math.round(delay / step) * step);

test.each([
  ["is right", simulator(0), 1],
  ["always takes 16 ms", simulator(0, () => 16), 25],
  ["gives NaN", simulator(0, () => Number.NaN), 25],
  ["drops every message", simulator(0, undefined, () => []), 25],
  ["multiplies the trip", simulator(0, (trip) => 1.1 * trip), 25],
  ["starts beyond the working range", simulator(2 ** 42), 25],
  ["rounds to steps as fine as a Unix clock's", simulator(0, undefined, inSteps(2 ** -12)), 49],
  ["doubles the trip, and rounds to such steps", simulator(0, (trip) => 2 * trip, inSteps(2 ** -12)), 49],
])("a port that %s gets no allowance for its clock, and no needless request", async (_, simulate, requests) => {
  const sent = [];
  expect([await measureClockOrigin(noting({ simulate }, sent)), sent.length]).toEqual([0, requests]);
});
