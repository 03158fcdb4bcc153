// Finds out whether a port's clock starts at a large value, such as the Unix time, and not at 0. Such a clock rounds
// more coarsely, and a port must not fail for that.
//
// A delay is the difference of two times on the clock, so it is a multiple of the clock's ulp (the gap between
// neighbouring doubles). That holds however the simulator computes the trip time.
import { WORKING_RANGE } from "../../laws/range.ts";
import type { Ask } from "../../port/connection.ts";
import { type SimulateRequest, singleMessageRun } from "../../port/request.ts";

/**
 * One-way times from 0.005 to 7 ms, each of which needs all 53 bits. A delay reveals the clock's ulp only if it rounds
 * to an odd multiple of that ulp. The chance that none of the 24 does is 2^-24.
 */
const TRIPS = Array.from({ length: 24 }, (_, i) => (2 ** -6 / 3) * 1.37 ** i);

/** Returns the largest power of two, up to 1, that divides a delay. Returns 0 if the delay is not finite. */
function lowestBit(delay: number): number {
  let bit = 1;
  while (bit > 0 && delay % bit !== 0) bit /= 2;
  return bit;
}

/** Sends a run for each of TRIPS, and returns the ulp of the port's clock at the end of such a run. */
async function measureUlp(ask: Ask, change: Partial<SimulateRequest>): Promise<number> {
  const answers = await Promise.all(TRIPS.map((trip) => ask({ ...singleMessageRun(trip), ...change })));
  return Math.min(...answers.map((delays) => Math.max(...delays.map(lowestBit))));
}

/** Returns the power of two just above the time at which the port's clock starts, or 0 if the clock starts at 0. */
export async function measureClockOrigin(ask: Ask): Promise<number> {
  const [first] = await ask(singleMessageRun(TRIPS[0]));
  if (first === TRIPS[0]) return 0;
  const ulp = await measureUlp(ask, {});
  const origin = ulp * 2 ** 53;
  // An origin near the trip time is just the ordinary rounding of a clock that starts at 0. A huge origin is not
  // accepted either: it is near or past the largest time that holcheck tests (`WORKING_RANGE`).
  if (!(origin > 4 * first) || origin > WORKING_RANGE.most / 2) return 0;

  // To confirm it, send a second message 0.7 × origin later. By then such a clock has passed `origin`, so its ulp has
  // doubled. A port that rounds each delay to a fixed step keeps the same ulp, and one in float32 gets a far larger
  // one.
  const laterUlp = await measureUlp(ask, { count: 2, intervalMs: 0.7 * origin });
  return laterUlp === 2 * ulp ? origin : 0;
}
