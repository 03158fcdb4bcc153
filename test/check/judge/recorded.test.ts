import { describe, expect, test } from "vitest";
import { judgeCase } from "../../../src/check/judge/attempt.ts";
import { digest } from "../../../src/check/judge/digest.ts";
import { UNKNOWN_PROFILE } from "../../../src/check/judge/profile.ts";
import { judgeRecorded } from "../../../src/check/judge/recorded.ts";
import { stretchSums } from "../../../src/check/judge/stretches.ts";
import { PortError, withNamed } from "../../../src/port/connection.ts";
import { parseRequest } from "../../../src/port/request.ts";

const EPSILON = 2 ** -52;
const judged = (line, recorded, values, named) =>
  judgeRecorded(async () => withNamed(Float64Array.from(values), named), parseRequest(line), recorded, {
    clockOrigin: 0,
  });
const verdictOf = async (...args) => (await judged(...args))?.verdict ?? "exact";

test.each([
  ["simulate 1 0 2 0 2 1 0 0", [1]],
  ["mean", [0]],
])(
  "%s, which the reference refused, must be refused and not answered, and a crash is no refusal",
  async (line, values) => {
    const request = parseRequest(line);
    const failureOn = async (ask, refused = true) => {
      const testCase = { kind: "recorded", request, recorded: { answer: values, refused } };
      return (await judgeCase(testCase, ask, { profile: UNKNOWN_PROFILE })).failure;
    };
    const failing = (errorKind) => () => Promise.reject(new PortError(errorKind, "no", { request }));
    expect(await failureOn(failing("error"))).toBeUndefined();
    expect(await failureOn(failing("error"), false)).toMatchObject({ verdict: "wrong", errorKind: "error" });
    expect(await failureOn(failing("crash"))).toMatchObject({ verdict: "wrong", errorKind: "crash" });
    expect(await failureOn(async () => Float64Array.from(values))).toMatchObject({
      verdict: "wrong",
      message: expect.stringContaining("refuses this request"),
      requests: [request],
    });
  },
);

test("a digest is of the bits, but for the sign of zero and the kind of NaN", () => {
  // SHA-256 of eight zero bytes.
  expect(digest([-0])).toBe("af5570f5a1810b7af78caf4bc70a660f0df51e42baf91d4de5b2328de0e83dfc");
  expect(digest(new Float64Array(BigInt64Array.of(-1n).buffer))).toBe(digest([Number.NaN]));
  expect(new Set([[1], [1 + EPSILON], [Number.NaN]].map(digest)).size).toBe(3);
});

describe("a short run", () => {
  const ONE = "simulate 1 0 2 0 2 1 0 1";

  test.each([
    [[1], [1], "exact"],
    [[0], [-0], "exact"],
    [[Infinity], [Infinity], "exact"],
    [[Number.NaN], [Number.NaN], "exact"],
    [[], [], "exact"],
    [[1], [1 + EPSILON], "close"],
    [[130.1], [Math.fround(130.1)], "wrong"],
    [[1, 1, 1], [1, 1, 1 + EPSILON], "close"],
    [[1.7e308], [1.7e308 * (1 + EPSILON)], "close"],
    [[1], [Infinity], "wrong"],
    [[Infinity], [1], "wrong"],
    [[1], [Number.NaN], "wrong"],
    [[Number.NaN], [1], "wrong"],
    [[1], [], "wrong"],
    [[], [1], "wrong"],
  ])("recorded as %s and answered with %s is %s", async (answer, values, verdict) => {
    expect(await verdictOf(ONE, { answer }, values)).toBe(verdict);
  });

  test.each([
    [3, [1, 5, 6], "Message 1 has a delay of 5, not 2.", 1],
    [4, [1, 5, 6], "Delay 1 is 5, not 2.", 1],
    [3, [1 + EPSILON, 2, 6], "Message 2 has a delay of 6, not 3.", 2],
    [3, [1, 2 + 2 * EPSILON, 3], "Message 1 has a delay of 2.0000000000000004, not 2, by rounding alone.", 1],
    [3, [1 + EPSILON, 2, 3], "Message 0 has a delay of 1.0000000000000002, not 1, by rounding alone.", 0],
    [3, [1], "The number of delays is 1, not 3.", 0],
    [3, [1, 2, 3, 4], "The number of delays is 4, not 3.", 0],
    [3, [1, 3], "The number of delays is 2, not 3. Delay 1 is 3, not 2.", 1],
  ])("of %d messages, answered with %j, is told so", async (count, values, message, index) => {
    const line = `simulate 1 0 2 0 2 ${count} 0 1`;
    const failure = await judged(line, { answer: [1, 2, 3] }, values);
    expect(failure).toMatchObject({ message, expected: [1, 2, 3], requests: [parseRequest(line)] });
    expect(failure.index).toBe(index);
  });
});

describe("a long run", () => {
  const LINE = "simulate 1 0 2 0 2 160 0 1";
  const delays = Array.from({ length: 160 }, (_, i) => 1 + (i % 2)).with(70, Infinity);
  const long = { length: 160, indices: [0, 1, 159], sha256: digest(delays) };
  const recorded = () => ({ answer: [1, 2, 2], long: { ...long, sums: stretchSums(Float64Array.from(delays)) } });
  const among = (from) => `The recording's sums put the first difference among delays ${from} to ${from + 9}.`;

  test("has sums whose weights follow the golden ratio, with the signs of Go's draws for seed 1", () => {
    // Those draws are 0.60, 0.94, 0.66, 0.44, 0.42 and 0.69.
    const weights = [1, 1.618034, 1.236068, -1.854102, -1.472136, 1.09017];
    expect(stretchSums(new Float64Array(16).fill(1)).slice(0, 6)).toEqual(weights.map((x) => expect.closeTo(x, 6)));
    const [first, second] = stretchSums(new Float64Array(33).map((_, i) => i + 1));
    expect([first, second]).toEqual([expect.closeTo(4.236068, 5), expect.closeTo(3 * 1.236068 - 4 * 1.854102, 5)]);
    const odd = stretchSums(new Float64Array(16).map((_, i) => [Infinity, -Infinity, Number.NaN][i] ?? 0));
    expect(odd.slice(0, 3)).toEqual([-1000, expect.closeTo(-3236.068, 2), expect.closeTo(-3708.204, 2)]);
    expect(stretchSums(new Float64Array(16).fill(2 ** 31 - 1), 2 ** 31 - 1)[0]).toBe(-4000);
  });

  test.each([
    ["as it is", delays, "exact", undefined],
    ["with a first delay changed", delays.with(1, 3), "wrong", "Message 1 has a delay of 3, not 2."],
    ["with one changed that is not kept", delays.with(50, 2), "wrong", among(50)],
    ["with two neighbours swapped", delays.with(58, 2).with(59, 1), "wrong", among(50)],
    ["with one more that is infinite", delays.with(9, Infinity), "wrong", among(0)],
    ["with one that is huge", delays.with(9, 1e300), "wrong", among(0)],
    ["with NaN for infinity", delays.with(70, Number.NaN), "wrong", among(70)],
    ["with 0 for infinity", delays.with(70, 0), "wrong", among(70)],
    ["with one left out", delays.toSpliced(33, 1), "wrong", `The number of delays is 159, not 160. ${among(30)}`],
    ["with one more at its end", [...delays, 1], "wrong", "The number of delays is 161, not 160."],
    ["with one rounded", delays.with(50, 1 + EPSILON), "close", expect.stringContaining("within rounding")],
  ])("%s is %s", async (_, values, verdict, message) => {
    const failure = await judged(LINE, recorded(), values);
    expect([failure?.verdict ?? "exact", failure?.message]).toEqual([verdict, message]);
    if (!failure) return;
    // No values are shown where all that could be shown agree.
    expect([failure.requests, failure.expected]).toEqual([[parseRequest(LINE)], values[1] === 3 ? [1, 2] : undefined]);
  });

  test.each([
    [3, "wrong", `Message 159 has a delay of 3, not 2. ${among(150)}`],
    [2 + 2 * EPSILON, "close", "Message 159 has a delay of 2.0000000000000004, not 2, by rounding alone."],
  ])("whose last delay is %d shows that delay alone", async (delay, verdict, message) => {
    const shown = { start: 159, index: 159, expected: [2], actual: [delay] };
    expect(await judged(LINE, recorded(), delays.with(159, delay))).toMatchObject({ verdict, message, ...shown });
  });

  test.each([
    [50, 2, "wrong"],
    [50, Infinity, "wrong"],
    [70, 1, "wrong"],
    [50, 1 + 1e-6, "close"],
    [50, 1.001, "wrong"],
  ])("that has the plain sum of schema 2, with delay %d at %d, is %s", async (i, delay, verdict) => {
    const ones = Array(100).fill(1).with(70, Infinity);
    const old = { answer: [1, 1], long: { length: 100, indices: [0, 99], sha256: digest(ones), sum: 99 } };
    expect(await verdictOf("simulate 1 0 2 0 2 100 0 1", old, ones.with(i, delay))).toBe(verdict);
  });
});

describe("a statistic", () => {
  test.each([
    ["percentile 50 1 2", [1], [1], "exact"],
    ["percentile 50 1 2", [1], [2], "wrong"],
    // One that is still the book's may round its rank as the book's may.
    ["percentile 50.0000000001 1 2", [2], [1], "close"],
    ["percentile 50.0000000001 1 2", [1], [2], "close"],
    ["percentile 50.0000000001 1 2 3 4", [2], [4], "wrong"],
    ["percentile 50.0000000001 1 2 3 4", [4], [2], "wrong"],
    // The book's percentile is a sample, and computes nothing. A changed one may interpolate, in either usual way.
    ["percentile 50 1 2", [1], [1 + 8 * EPSILON], "wrong"],
    ["percentile 30 -70.1 30.1", [-70.1 + 0.7 * (30.1 + 70.1)], [0.3 * -70.1 + 0.7 * 30.1], "close"],
    ["percentile 30 -70.1 30.1", [0.04], [Math.fround(0.04)], "wrong"],
    // A marker is left out of the samples, so it does not widen the bound.
    ["mean 1 2 Infinity", [1.5], [1.5 + EPSILON], "close"],
    ["mean 1 2 Infinity", [1.5], [1], "wrong"],
    ["mean 1 2 Infinity", [Infinity], [1.5], "wrong"],
    ["mean 1 2 NaN", [1.5], [1.5, 1, 2, Number.NaN], "exact"],
    ["mean 1 2 NaN", [1.5], [1.5, 1, 2 + 2 * EPSILON, Number.NaN], "close"],
    ["mean", [Number.NaN], [Number.NaN], "exact"],
    ["mean", [Number.NaN], [0], "wrong"],
  ])("%s, recorded as %s and answered with %s, is %s", async (line, answer, values, verdict) => {
    expect(await verdictOf(line, { answer }, values)).toBe(verdict);
  });

  test("must give a finite marker exactly, and gets no wider bound from one", async () => {
    const marker = 2 ** 63;
    const verdictBeside = (line, wanted, got) =>
      verdictOf(`${line} 1 2 ${marker}`, { answer: [wanted], marker }, [got]);
    expect(await verdictBeside("percentile 100", marker, marker + 2048)).toBe("wrong");
    expect(await verdictBeside("mean", 1.25, 1.26)).toBe("wrong");
    expect(await verdictBeside("mean", marker / 3, marker / 3 + 512)).toBe("close");
  });

  test("says which number differs", async () => {
    expect(await judged("mean 1 3", { answer: [2] }, [5, 1, 3])).toEqual({
      kind: "mismatch",
      verdict: "wrong",
      message: "The mean is 5, not 2.",
      requests: [parseRequest("mean 1 3")],
      index: 0,
      names: ["mean"],
      expected: [2],
      actual: [5],
    });
  });

  test("must leave its samples alone, unless the reference did not", async () => {
    const sorted = [1 + EPSILON, 1, 2];
    expect(await judged("percentile 50 2 1", { answer: [1] }, sorted)).toMatchObject({
      cause: "changes-input",
      expected: [1, 2, 1],
    });
    expect(await verdictOf("percentile 50 2 1", { answer: [1], changesSamples: true }, sorted)).toBe("close");
    expect(await verdictOf("percentile 50 2 1", { answer: [1] }, [1, 2, 1 + EPSILON])).toBe("close");
  });
});

describe("a further result of a summary", () => {
  const FOURS = [4, 4, 4, 4];
  const withResults = (named, given) => judged("summarize 4", { answer: FOURS, named }, FOURS, given);

  test.each([
    [
      { stdDev: 0, p90: 4 },
      { P90: 4, std_dev: 0 },
    ],
    [
      { on: 1, flags: [true, 0] },
      { on: true, flags: [1, false] },
    ],
    [
      { p90: null, grade: "a b", none: [] },
      { p90: null, grade: "a b", none: [] },
    ],
    [
      { share: "NaN", shares: ["-Infinity"] },
      { share: Number.NaN, shares: ["-Infinity"] },
    ],
    [{ buckets: [{ UpTo: 50, N: 1 }] }, { buckets: [{ n: 1, up_to: 50 }] }],
    [
      { a: null, b: [], c: {}, d: [null], e: "NaN" },
      { a: [], b: {}, c: null, d: [{}], e: "NaN" },
    ],
    [{ by: { a: 1, A: 2 } }, { by: { A: 2, a: 1 } }],
    [{ tailP95: 4, tailLastP99: 3 }, { tail: { p95: 4, last: { p99: 3 } } }],
  ])("recorded as %j is the same as %j", async (named, given) => {
    expect(await withResults(named, given)).toBeUndefined();
  });

  test.each([
    [null, 0, "x is 0, not null"],
    [0, null, "x is null, not 0"],
    [null, [0], "x is [0], not null"],
    [[], "", 'x is "", not null'],
    [["a"], "a", 'x is "a", not ["a"]'],
    ["a", ["a"], 'x is ["a"], not "a"'],
    ["1", 1, 'x is 1, not "1"'],
    [{ valueOf: 1, toString: 1 }, 1, 'x is 1, not {"valueOf":1,"toString":1}'],
    ["good", "Good", 'x is "Good", not "good"'],
    [1, false, "x is 0, not 1"],
    [[1, 2], [1, 2, 0], "x is [1,2,0], not [1,2]"],
    [[1, [2]], [1, [3]], "x[1][0] is 3, not 2"],
    [{ a: "b" }, { a: "c" }, 'x["a"] is "c", not "b"'],
    [{ a: 1 }, { a: 1, b: 1 }, 'x is {"a":1,"b":1}, not {"a":1}'],
    [{ a: 1 }, { b: 1 }, 'x is {"b":1}, not {"a":1}'],
    [{ a: 1, A: 1 }, { a: 1 }, 'x is {"a":1}, not {"a":1,"A":1}'],
    ["Infinity", 1e308, "x is 1e+308, not Infinity"],
  ])("recorded as %j and answered with %j is wrong", async (wanted, got, words) => {
    const failure = await withResults({ same: "a", x: wanted }, { same: "a", x: got });
    const requests = [parseRequest("summarize 4")];
    expect(failure).toMatchObject({ verdict: "wrong", message: `The summary's ${words}.`, requests });
  });

  describe("of samples that hardly differ", () => {
    const samples = Array.from({ length: 200 }, (_, i) => 30_000.1 + (i % 3) / 1000);
    const sum = (values) => values.reduce((a, b) => a + b);
    const mean = sum(samples) / 200;
    const twoPass = (n) => sum(samples.map((x) => (x - mean) ** 2)) / n;
    const onePass = (n) => (sum(samples.map((x) => x * x)) - 200 * mean * mean) / n;
    const verdictFor = (x, got, list = samples) => {
      const answer = [1, 1, 1, 1];
      return verdictOf(`summarize ${list.join(" ")}`, { answer, named: { x } }, answer, { x: got });
    };

    test.each([200, 199])("a variance over %d and its root may be computed in one pass", async (n) => {
      expect(await verdictFor(twoPass(n), onePass(n))).toBe("close");
      expect(await verdictFor(Math.sqrt(twoPass(n)), Math.sqrt(Math.max(onePass(n), 0)))).toBe("close");
    });

    test("a sum may be added in another order, and no other number gets the slack of a variance", async () => {
      const [forwards, backwards] = [samples, samples.toSorted()].map((list) => sum(list.map((x) => x * x)));
      expect(await verdictFor(forwards, backwards)).toBe("close");
      for (const x of [0.05, -0.001]) expect(await verdictFor(x, x + 1e-4)).toBe("wrong");
    });

    test.each([3, 2])("far from 0, a variance over %d and its root keep their slack, and no more", async (n) => {
      const spread = [30_000.1, 30_001.2, 30_002.4];
      const variance = sum(spread.map((x) => (x - sum(spread) / 3) ** 2)) / n;
      const inOnePass = (sum(spread.map((x) => x * x)) - sum(spread) ** 2 / 3) / n;
      const pairs = [
        [variance, inOnePass],
        [variance, variance + 1e-5],
      ];
      const verdicts = [...pairs, ...pairs.map((pair) => pair.map(Math.sqrt))].map(([x, got]) =>
        verdictFor(x, got, spread),
      );
      expect(await Promise.all(verdicts)).toEqual(["close", "wrong", "close", "wrong"]);
    });
  });

  test("may not be a float32, and has no slack where every sample is 0", async () => {
    const verdictBeside = (sample, p90) => {
      const answer = Array(4).fill(sample);
      return verdictOf(`summarize ${sample}`, { answer, named: { p90: sample } }, answer, { p90 });
    };
    expect([await verdictBeside(30.1, Math.fround(30.1)), await verdictBeside(0, 1e-300)]).toEqual(["wrong", "wrong"]);
  });

  test("is shown by its name, and text that differs comes before a number that rounds", async () => {
    expect(await withResults({ a: 1, stdDev: 0 }, { a: 1, stdDev: 1 })).toMatchObject({
      message: "The summary's stdDev is 1, not 0.",
      index: 4,
      names: ["p50", "p99", "max", "mean", "stdDev"],
    });
    expect((await withResults({ a: 0 }, { a: 2 ** -30 })).message).toMatch(/, not 0, by rounding alone\.$/);
    expect((await withResults({ a: 0, b: "x" }, { a: 2 ** -30, b: "y" })).verdict).toBe("wrong");
  });

  const CURE = "If your Go has changed since it was recorded, record it again. If not, change the port.";
  test.each([
    [undefined, "wrong", "The summary has no a and no b."],
    [{ a: 0 }, "wrong", "The summary has no b."],
    [{ a: 0, b: 1, c: 0 }, "wrong", "The summary's b is 1, not 0."],
    [
      { a: 2 ** -30, b: 0, c: 0, d: { e: 1 } },
      "unchecked",
      `The port has the results \`c\` and \`d\`, which the recording lacks. ${CURE}`,
    ],
    [
      { a: 0, c: 0 },
      "wrong",
      `The port has the result \`c\`, which the recording lacks. The recording has the result \`b\`, which the port lacks. ${CURE}`,
    ],
  ])("recorded as a and b, and answered with %j, is %s", async (given, verdict, message) => {
    const failure = await withResults({ a: 0, b: 0 }, given);
    expect(failure).toMatchObject({ verdict, message, requests: [parseRequest("summarize 4")] });
    expect(failure.cause).toBe(verdict === "unchecked" ? "stale-recording" : undefined);
  });
});
