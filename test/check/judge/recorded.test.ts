import { describe, expect, test } from "vitest";
import { attempt } from "../../../src/check/judge/attempt.ts";
import { digest, finiteSum } from "../../../src/check/judge/digest.ts";
import { UNIDENTIFIED } from "../../../src/check/judge/profile.ts";
import { judgeRecorded } from "../../../src/check/judge/recorded.ts";
import { PortError, withNamed } from "../../../src/port/connection.ts";
import { parseRequest } from "../../../src/port/request.ts";

const EPSILON = 2 ** -52;
const judged = (line, recorded, values, named) =>
  judgeRecorded(async () => withNamed(Float64Array.from(values), named), parseRequest(line), recorded);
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
      return (await attempt(testCase, ask, { profile: UNIDENTIFIED })).failure;
    };
    const failing = (trouble) => () => Promise.reject(new PortError(trouble, "no", { request }));
    expect(await failureOn(failing("error"))).toBeUndefined();
    expect(await failureOn(failing("error"), false)).toMatchObject({ verdict: "wrong", trouble: "error" });
    expect(await failureOn(failing("crash"))).toMatchObject({ verdict: "wrong", trouble: "crash" });
    expect(await failureOn(async () => Float64Array.from(values))).toMatchObject({
      verdict: "wrong",
      message: expect.stringContaining("refuses this request"),
      requests: [request],
    });
  },
);

test("a clock that starts late rounds by its own ulps", async () => {
  // The bound is 1,024 + 6 ulps of 2^20 + 1, which lies between these two.
  const verdicts = [1030, 1031].map(async (ulps) => {
    const ask = async () => Float64Array.of(1 + ulps * 2 ** -32);
    return (await judgeRecorded(ask, parseRequest("simulate 1 0 2 0 2 1 0 1"), { answer: [1] }, 2 ** 20)).verdict;
  });
  expect(await Promise.all(verdicts)).toEqual(["close", "wrong"]);
});

test("a digest is of the bits, but for the sign of zero and the kind of NaN; and a sum is of the finite delays", () => {
  // SHA-256 of eight zero bytes.
  expect(digest([-0])).toBe("af5570f5a1810b7af78caf4bc70a660f0df51e42baf91d4de5b2328de0e83dfc");
  expect(digest(new Float64Array(BigInt64Array.of(-1n).buffer))).toBe(digest([Number.NaN]));
  expect(new Set([[1], [1 + EPSILON], [Number.NaN]].map(digest)).size).toBe(3);
  expect(finiteSum(Float64Array.of(1, Infinity, 2, Number.NaN))).toBe(3);
});

describe("a short run", () => {
  const ONE = "simulate 1 0 2 0 2 1 0 1";

  test.each([
    [[1], [1], "exact"],
    [[0], [-0], "exact"],
    [[Infinity], [Infinity], "exact"],
    [[Number.NaN], [Number.NaN], "exact"],
    [[], [], "exact"],
    // With no loss and no interval, the bound is 1,024 + 6 ulps of the delay.
    [[1], [1 + 1030 * EPSILON], "close"],
    [[1], [1 + 1031 * EPSILON], "wrong"],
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

  test("may round once more for each retransmission that its loss rate allows", async () => {
    // At a loss rate of a half, that is 64 + 80.
    const lossy = "simulate 1 0.5 2 0 2 1 0 1";
    expect(await verdictOf(lossy, { answer: [1] }, [1 + 1174 * EPSILON])).toBe("close");
    expect(await verdictOf(lossy, { answer: [1] }, [1 + 1175 * EPSILON])).toBe("wrong");
  });

  test("may round once more for each attempt of each earlier message, as behind a send window", async () => {
    // At a loss rate of a half, each of the 10 earlier messages takes two attempts.
    const answer = Array(11).fill(1);
    const verdictAt = (ulps) =>
      verdictOf("simulate 1 0.5 2 0 2 11 0 1", { answer }, answer.with(10, 1 + ulps * EPSILON));
    expect([await verdictAt(1174 + 20), await verdictAt(1174 + 21)]).toEqual(["close", "wrong"]);
  });

  test("that drops messages rounds as the clock of the last one that a delay may belong to", async () => {
    // That is message 2, whose clock is three intervals and the delay. It may wait behind two others.
    const line = "simulate 1 0 2 0 2 3 100 1";
    expect(await verdictOf(line, { answer: [1] }, [1 + 1032 * 300.9 * EPSILON])).toBe("close");
    expect(await verdictOf(line, { answer: [1] }, [1 + 1032 * 301.1 * EPSILON])).toBe("wrong");
  });

  test.each([
    [3, [1, 5, 6], "Message 1 has a delay of 5, not 2.", 1],
    [4, [1, 5, 6], "Delay 1 is 5, not 2.", 1],
    [3, [1 + EPSILON, 2, 6], "Message 2 has a delay of 6, not 3.", 2],
    [3, [1, 2 + 2 * EPSILON, 3], "Message 1 has a delay of 2.0000000000000004, not 2, by rounding alone.", 1],
    [3, [1 + EPSILON, 2, 3], "Message 0 has a delay of 1.0000000000000002, not 1, by rounding alone.", 0],
    [3, [1], "The answer has 1 delay, where the recording has 3.", undefined],
    [3, [1, 2], "The answer has 2 delays, where the recording has 3.", undefined],
  ])("of %d messages, answered with %j, is told so", async (count, values, message, index) => {
    const line = `simulate 1 0 2 0 2 ${count} 0 1`;
    const failure = await judged(line, { answer: [1, 2, 3] }, values);
    expect(failure).toMatchObject({ message, expected: [1, 2, 3], requests: [parseRequest(line)] });
    expect(failure.index).toBe(index);
  });
});

describe("a long run", () => {
  const LINE = "simulate 1 0 2 0 2 100 0 1";
  const delays = Array(100).fill(1).with(70, Infinity);
  const recorded = { answer: [1, 1, 1], long: { length: 100, indices: [0, 1, 99], sha256: digest(delays), sum: 99 } };

  test.each([
    [50, 1, "exact", undefined],
    [99, 2, "wrong", "Message 99 has a delay of 2, not 1."],
    [
      50,
      2,
      "wrong",
      "The recording keeps 3 delays of this run, and those are right. But the sum of all is 100, not 99.",
    ],
    [50, Infinity, "wrong", expect.stringContaining("98, not 99")],
    [70, 1, "wrong", expect.stringContaining("100, not 99")],
    [99, 1 + EPSILON, "close", expect.stringContaining("Message 99")],
    // The sum may be off by 1,030 + i ulps for each finite delay i, and by 99 for each of 100 additions: 116,750 in all.
    [50, 1 + 116_700 * EPSILON, "close", expect.stringContaining("Some other delay differs")],
    [50, 1 + 116_850 * EPSILON, "wrong", expect.stringContaining("the sum of all is 99.0")],
  ])("with delay %d at %d is %s", async (i, delay, verdict, message) => {
    const failure = await judged(LINE, recorded, delays.with(i, delay));
    expect([failure?.verdict ?? "exact", failure?.message]).toEqual([verdict, message]);
    if (failure) expect(failure.expected).toEqual([1, 1]);
  });
});

describe("a statistic", () => {
  test.each([
    ["percentile 50 1 2", [1], [1], "exact"],
    ["percentile 50 1 2", [1], [2], "wrong"],
    // One that is still the book's may round its rank as the book's may.
    ["percentile 50.0000000001 1 2", [2], [1], "close"],
    ["percentile 50.0000000001 1 2", [1], [2], "wrong"],
    // A changed one gets 16 ulps of the largest sample for each sample, and for two more.
    ["percentile 50 1 -2", [1.5], [1.5 + 128 * EPSILON], "close"],
    ["percentile 50 1 -2", [1.5], [1.5 + 129 * EPSILON], "wrong"],
    ["mean", [Number.NaN], [Number.NaN], "exact"],
    ["mean", [Number.NaN], [0], "wrong"],
  ])("%s, recorded as %s and answered with %s, is %s", async (line, answer, values, verdict) => {
    expect(await verdictOf(line, { answer }, values)).toBe(verdict);
  });

  test("says which number differs", async () => {
    expect(await judged("mean 1 3", { answer: [2] }, [5, 1, 3])).toEqual({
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

describe("a named number of a summary", () => {
  const LINE = "summarize 4";
  const recorded = { answer: [4, 4, 4, 4], named: { stdDev: 0, squares: 2 ** 30 } };
  const withNumbers = (named) => judged(LINE, recorded, [4, 4, 4, 4], { stdDev: 0, squares: 2 ** 30, ...named });

  test("matches in any case, and others are ignored", async () => {
    expect(await judged(LINE, recorded, [4, 4, 4, 4], { other: 1, SQUARES: 2 ** 30, std_dev: 0 })).toBeUndefined();
  });

  test.each([
    [{ stdDev: 4 * 2 ** -22 }, "close"],
    [{ stdDev: 5 * 2 ** -22 }, "wrong"],
    [{ squares: 2 ** 30 + 2 ** -10 }, "close"],
    [{ squares: 2 ** 30 + 2 ** -9 }, "wrong"],
  ])("may round by 2^-22 of the largest sample and 2^-40 of itself: %j is %s", async (named, verdict) => {
    expect((await withNumbers(named)).verdict).toBe(verdict);
  });

  test("is shown by its name", async () => {
    expect(await withNumbers({ stdDev: 1 })).toMatchObject({
      message: "The summary's stdDev is 1, not 0.",
      index: 4,
      names: ["p50", "p99", "max", "mean", "stdDev", "squares"],
    });
    expect((await withNumbers({ stdDev: 2 ** -30 })).message).toMatch(/, not 0, by rounding alone\.$/);
  });

  test.each([
    [undefined, "The summary has no stdDev and no squares."],
    [{ stdDev: 0 }, "The summary has no squares."],
  ])("that is missing is wrong", async (named, message) => {
    const failure = await judged(LINE, recorded, [4, 4, 4, 4], named);
    expect(failure).toMatchObject({ verdict: "wrong", message, requests: [parseRequest(LINE)] });
  });
});
