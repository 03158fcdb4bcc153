// A port's clock need not start at 0. One that starts later rounds more coarsely, and rounding is never wrong.
import { WORKING_RANGE } from "../../laws/range.ts";
import type { Ask } from "../../port/connection.ts";
import { singleMessageRun } from "../../port/request.ts";

/**
 * A short one-way time whose bits alternate: 0101... A late clock rounds it to a multiple of the clock's ulp, and the
 * last bit that is kept is then a 1. So the answer shows the ulp. It is not so short that a team's own simulator would
 * refuse it.
 */
const TELLTALE = 2 ** -6 / 3;

/** The power of two just above the start of the port's clock, or 0 where the clock starts at 0. */
export async function measureClockOrigin(ask: Ask): Promise<number> {
  const [got] = await ask(singleMessageRun(TELLTALE));
  if (got === TELLTALE || !(Math.abs(got - TELLTALE) < TELLTALE)) return 0;
  let ulp = 1;
  while (got % ulp !== 0) ulp /= 2;
  const origin = ulp * 2 ** 53;
  if (Math.abs(got - TELLTALE) >= ulp || origin < 4 * TELLTALE || origin > WORKING_RANGE.most / 2) return 0;

  // Two long trips, one ulp apart, confirm it. They carry the clock past its power of two, where its ulp doubles, so
  // one of them is rounded. A port that rounds each delay to a fixed step would keep both, and float32 would keep
  // neither.
  const trip = Math.round(0.7 * 2 ** 53) * ulp;
  const errors = await Promise.all(
    [trip, trip + ulp].map(async (one) => Math.abs((await ask(singleMessageRun(one)))[0] - one)),
  );
  return Math.max(...errors) === ulp ? origin : 0;
}
