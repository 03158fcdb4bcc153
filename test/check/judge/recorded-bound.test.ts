// Honest ways to compute the same delays must be `close` to each other, and small real faults must be `wrong`.
import { describe, expect, test } from "vitest";
import { digest } from "../../../src/check/judge/digest.ts";
import { judgeRun } from "../../../src/check/judge/recorded-run.ts";
import { stretchSums } from "../../../src/check/judge/stretches.ts";
import { parseRequest } from "../../../src/port/request.ts";

const UNIX = 1.7e12;
const ON_UNIX_CLOCK = { clockOrigin: 2 ** 41 };

/** Stores a run as `record` does: whole if it is short, and otherwise three delays and the sums. */
function store(delays, marker) {
  if (delays.length <= 48) return { answer: [...delays], marker };
  const indices = [0, delays.length >> 1, delays.length - 1];
  const long = { length: delays.length, indices, sha256: digest(delays), sums: stretchSums(delays, marker) };
  return { answer: indices.map((i) => delays[i]), long, marker };
}

function judge(line, right, given, { marker, ...allowance } = {}) {
  const recorded = store(Float64Array.from(right), marker);
  return judgeRun(parseRequest(line), recorded, Float64Array.from(given), { clockOrigin: 0, ...allowance });
}
const verdictOf = (...args) => judge(...args)?.verdict ?? "exact";
const times = (length, make) => Array.from({ length }, (_, i) => make(i));

/** The delay of a message that is sent at `sent`, and waits for this many timeouts, one addition at a time. */
function delayAfter(losses, sent, timeout, trip) {
  let time = sent;
  for (let k = 0; k < losses; k++) time += timeout;
  return time + trip - sent;
}

describe("a delay", () => {
  const ONE = "simulate 1 0 2 0 2 1 0 1";

  test("may be rounded to the nearest nanosecond, and may not be cut to one", () => {
    expect([0.0000004, 0.0000009].map((rest) => verdictOf(ONE, [1 + rest], [1]))).toEqual(["close", "wrong"]);
  });

  test("may come from a clock that has paused for days", () => {
    const [sent, trip, jitter] = [7e8 + 0.1, 30.85, 4.123456789];
    const [right, regrouped] = [sent + trip + jitter - sent, sent + (trip + jitter) - sent];
    expect([right === regrouped, verdictOf(ONE, [right], [regrouped])]).toEqual([false, "close"]);
  });

  test.each([
    [0.99, 300],
    [1, 300],
  ])("at a loss rate of %d may round once for each of %d attempts", (loss, losses) => {
    const verdictAt = (by) => {
      const added = delayAfter(losses, 0, 1e8 + 0.1, 5e7);
      return verdictOf(`simulate 1 ${loss} 1e8 0 1 1 0 1`, [losses * (1e8 + 0.1) + 5e7], [added + by]);
    };
    expect([verdictAt(0), verdictAt(0.1)]).toEqual(["close", "wrong"]);
  });

  test.each([1e8, -1e8])(
    "of the one message that is not dropped may round as the last one's clock, at interval %d",
    (interval) => {
      const late = delayAfter(0, 999 * interval, 0, 30.1);
      const verdictAt = (delay) => verdictOf(`simulate 1 0 60.2 0 2 1000 ${interval} 1`, [30.1], [delay]);
      expect([verdictAt(late), verdictAt(30.2)]).toEqual(["close", "wrong"]);
    },
  );
});

describe("on a clock in Unix time, a delay", () => {
  test.each([
    ["no loss", "0 60.2 0 2", 0, 120.4, 30.1, 0.004],
    ["one loss", "0.5 60.2 0 2", 1, 120.3, 30.1, 0.01],
    ["60 losses, which fit in the delay", "0.5 60.2 0 2", 60, 120.4, 30.1, 0.1],
    ["60 losses of a timeout far below the trip", "0.5 600.2 0 0.01", 60, 6.002, 300.1, 0.1],
    ["300 losses of a timeout that the team has capped", "0.99 60000.2 0 2", 300, 33.3, 30000.1, 0.2],
    ["no trip", "0.5 0 0 2", 3, 0.1, 0, 0.1],
  ])("with %s is close, and a fault just beyond its rounding is wrong", (_, link, losses, timeout, trip, fault) => {
    const [right, onClock] = [0, UNIX].map((sent) => delayAfter(losses, sent, timeout, trip));
    const verdictAt = (by) => verdictOf(`simulate 1 ${link} 1 0 1`, [right], [onClock + by], ON_UNIX_CLOCK);
    expect([verdictAt(0), verdictAt(fault), verdictAt(-fault)]).toEqual(["close", "wrong", "wrong"]);
  });

  test("of 0 earns no more than any other", () => {
    expect(verdictOf("simulate 1 0.5 0 0 2 1 0 1", [0.01], [0], ON_UNIX_CLOCK)).toBe("wrong");
  });
});

describe("behind a queue", () => {
  const queued = (origin, service, length, interval) => {
    let free = 0;
    return times(length, (i) => {
      const sent = origin + i * interval;
      free = Math.max(free, sent) + service / 2 + service / 2;
      return free - sent;
    });
  };

  test.each([0.9, 0.999, 1, 1.05, 3])("at %d of its capacity, rounding that piles up is close", (load) => {
    const [right, onClock] = [0, UNIX].map((origin) => queued(origin, load * 16.7, 20_000, 16.7));
    expect(verdictOf("simulate 1 0 2 0 2 20000 16.7 1", right, onClock, ON_UNIX_CLOCK)).toBe("close");
  });

  test("a message may collect a rounding from each attempt of each earlier one", () => {
    // At 90% loss, each of 40 messages takes ten attempts, and waits for the one before.
    const delaysFrom = (origin) => times(40, (i) => delayAfter(10 * (i + 1), origin, 0.1, 0));
    const verdictAt = (by) =>
      verdictOf(
        "simulate 1 0.9 2000 0 2 40 0 1",
        delaysFrom(0),
        delaysFrom(UNIX).map((delay, i) => delay + (i === 39 ? by : 0)),
        ON_UNIX_CLOCK,
      );
    expect([verdictAt(0), verdictAt(0.3)]).toEqual(["close", "wrong"]);
  });

  test("that is not there, the sums do not allow for one", () => {
    const [right, onClock] = [0, UNIX].map((origin) => queued(origin, 10.3, 20_000, 16.7));
    expect(verdictOf("simulate 1 0 2 0 2 20000 16.7 1", right, onClock.with(19_000, 15), ON_UNIX_CLOCK)).toBe("wrong");
  });
});

describe.each([Infinity, -Infinity, Number.NaN, 2 ** 31 - 1, 2 ** 63, Number.MAX_VALUE])("the marker %d", (marker) => {
  const LINE = "simulate 1 0.5 60 0 2 16000 50 1";
  const right = times(16_000, (i) => (i % 7 === 0 ? marker : 30.1 + (i % 5)));
  const verdictWith = (given, more) => verdictOf(LINE, right, given, { marker, ...more });
  const other = Number.isFinite(marker) ? marker * (1 - 2 ** -52) : 1e300;

  test("must be equal, whether or not it is stored, and under a tolerance too", () => {
    expect([0, 7].map((i) => verdictWith(right.with(i, other), { tolerance: 1 }))).toEqual(["wrong", "wrong"]);
  });

  test("must be equal in a short run too, which has no sums", () => {
    expect(verdictOf("simulate 1 0.5 60 0 2 1 50 1", [marker], [other], { marker })).toBe("wrong");
  });

  test("is told from any other marker", () => {
    expect(verdictWith(right.with(7, marker === Infinity ? Number.NaN : Infinity))).toBe("wrong");
  });

  test("leaves rounding close, and hides no error beside it", () => {
    const rounded = right.map((delay, i) => (i % 7 === 0 ? delay : delay + 1e-10));
    const verdicts = [rounded, right.with(15_002, right[15_002] + 0.002)].map((given) => verdictWith(given));
    expect(verdicts).toEqual(["close", "wrong"]);
    expect(verdictWith(right.with(15_002, right[15_002] + 50), ON_UNIX_CLOCK)).toBe("wrong");
  });
});

describe.each([3, 2000])("a run of %d delays that are cut to ticks of 100 ns", (length) => {
  const LINE = `simulate 1 0 60 1 2 ${length} 50 1`;
  const right = times(length, (i) => 30.00004 + i / 7);
  const inTicks = right.map((delay) => Math.trunc(delay * 1e4) / 1e4);

  test("is wrong, with the largest difference that is stored", () => {
    const stored = length > 48 ? [0, length >> 1, length - 1] : [0, 1, 2];
    const largestDifference = Math.max(...stored.map((i) => right[i] - inTicks[i]));
    expect(judge(LINE, right, inTicks)).toMatchObject({ verdict: "wrong", largestDifference });
  });

  test("is close under a tolerance of a tick, and wrong under a smaller one, with the hint", () => {
    expect(verdictOf(LINE, right, inTicks, { tolerance: 1e-4 })).toBe("close");
    const { verdict, largestDifference } = judge(LINE, right, inTicks, { tolerance: 1e-5 });
    expect([verdict, largestDifference]).toEqual(["wrong", judge(LINE, right, inTicks).largestDifference]);
  });

  test("gets the hint for up to ten times the tolerance that is given", () => {
    const hintFor = (error) => judge(LINE, right, right.with(0, right[0] + error), { tolerance: 1 }).largestDifference;
    expect([hintFor(9), hintFor(11)]).toEqual([expect.closeTo(9), undefined]);
  });

  test("gets no such hint where it is also off by 0.02 ms, or has a delay too few, or is only close", () => {
    const failures = [inTicks.with(0, 30.02), inTicks.slice(0, -1), right.with(0, right[0] + 1e-9)];
    expect(failures.map((given) => judge(LINE, right, given).largestDifference)).toEqual(Array(3).fill(undefined));
  });
});
