import inspector from "node:inspector";
import fc from "fast-check";
import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { checkPort, mean, percentile, simulate, summarize } from "../../src/index.ts";
import { AdaptiveTimeout } from "../../src/port/timeout.ts";
import { build, QUICK } from "../zoo/build.ts";
import { DELIVERY } from "../zoo/faulty.ts";

const model = { simulate, percentile, mean, summarize };

describe("functions in this process", () => {
  const findings = async (change, options = {}) =>
    (await checkPort({ ...model, ...change }, { ...QUICK, ...options })).findings;

  test("may be async, return any array-like, and get a safe seed as a number", async () => {
    const seeds = new Set();
    const simulateLater = async (config, streams) => {
      seeds.add(`${typeof config.seed} ${Number.isSafeInteger(Number(config.seed))}`);
      return { ...simulate(config, streams), length: config.count };
    };
    expect(await findings({ simulate: simulateLater, mean: async (samples) => mean(samples) })).toEqual([]);
    expect([...seeds].sort()).toEqual(["bigint false", "number true"]);
  });

  test("may not reuse a result", async () => {
    const buffer = new Float64Array(1e4);
    const reusing = (config, streams) => {
      buffer.set(simulate(config, streams));
      return buffer.subarray(0, config.count);
    };
    expect(await findings({ simulate: reusing })).toMatchObject([{ verdict: "wrong", cause: "reuses-result" }]);
    const summary = {};
    const refilling = (samples) => Object.assign(summary, summarize(samples));
    expect(await findings({ summarize: refilling })).toMatchObject([{ verdict: "wrong", cause: "reuses-result" }]);
  });

  test.each([
    [
      "config",
      {
        simulate: (config, streams) =>
          simulate(Object.assign(config, { rtoFactor: config.rtoFactor > 0 ? config.rtoFactor : 2 }), streams),
      },
    ],
    ["samples", { summarize: (samples) => [summarize(samples), samples.reverse()][0] }],
  ])("may not change their %s", async (_, change) => {
    expect(await findings(change)).toMatchObject([{ verdict: "wrong", cause: "changes-input" }]);
  });

  test("must treat plain and typed arrays alike", async () => {
    const naive = (samples, p) =>
      samples.slice().sort()[
        percentile(
          Array.from(samples, (_, i) => i),
          p,
        )
      ] ?? 0;
    expect((await findings({ percentile: naive }))[0].message).toContain("orders a plain array as text");
  });

  test("must return an array from simulate", async () => {
    expect((await findings({ simulate: () => undefined }))[0].message).toContain("must return an array");
  });

  test.each([
    [
      { summarize: (samples) => ({ P50: 0, P99: 0, Max: 0, Mean: mean(samples) }) },
      "summarize returned no `p50`; it has `P50`.",
    ],
    [
      { summarize: () => [0, 0, 0, 0] },
      "summarize returned an array, where it must return an object with p50, p99, max, mean.",
    ],
    [{ mean: (samples) => String(mean(samples)) }, "mean returned a string, where it must return a number."],
  ])("are spoken of by name and field: %#", async (change, message) => {
    expect(await findings(change)).toMatchObject([{ verdict: "wrong", message }]);
  });

  test.each(
    [undefined, null, "text", Symbol("s"), Object.create(null), new Proxy({}, { get: () => JSON.parse("") })].map(
      (x) => [x],
    ),
  )("may throw anything, and that is a finding: %#", async (thrown) => {
    const throwing = () => {
      throw thrown;
    };
    expect(await findings({ mean: throwing }, { only: "mean" })).toMatchObject([{ message: "`mean` threw an error." }]);
  });

  test("that throw are shown with the file and line, and with no frame of holcheck's", async () => {
    const [{ output }] = await findings({ mean: () => JSON.parse("") }, { only: "mean" });
    expect(output).toMatch(/^SyntaxError: .*\n +at JSON.parse .*\n +at .*\.test\.ts:\d+:\d+\)?$/);
  });

  describe("get the same report", () => {
    const port = build([DELIVERY, "arrival"]);
    afterEach(() => {
      vi.useRealTimers();
      fc.resetConfigureGlobal();
    });

    test.each([
      ["under fake timers", () => vi.useFakeTimers()],
      [
        "whatever fast-check's global settings",
        () =>
          fc.configureGlobal({
            numRuns: 1,
            seed: 5,
            examples: [[1]],
            unbiased: true,
            baseSize: "xlarge",
            randomType: "mersenne",
          }),
      ],
    ])("%s", async (_, change) => {
      const usual = await checkPort(port, QUICK);
      change();
      expect(await checkPort(port, QUICK)).toEqual(usual);
    });
  });

  test("leave the event loop its turns, though they never await", async () => {
    const turns = new Set();
    let turn = 0;
    const timer = setInterval(() => turn++, 0);
    const blocking = (samples) => {
      turns.add(turn);
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 15);
      return mean(samples);
    };
    await checkPort({ mean: blocking }, { only: "law/mean", runs: 20 }).finally(() => clearInterval(timer));
    expect(turns.size).toBeGreaterThan(10);
  });

  test("that fail only once are still wrong", async () => {
    let calls = 0;
    const flaky = (samples) => mean(samples) + (++calls > 20 && calls < 23 ? 1 : 0);
    expect((await findings({ mean: flaky }, { only: "law/mean", runs: 30 }))[0].message).toContain(
      "did not happen again",
    );
  });
});

test.each([
  ["has no time limit under a debugger", "ws://localhost/debugger", undefined, Infinity],
  ["has the limit that is given, under a debugger too", "ws://localhost/debugger", 3, 3000],
  ["has a limit under coverage alone", undefined, undefined, expect.toSatisfy(Number.isFinite)],
])("a function %s", async (_, url, timeout, limit) => {
  const [asked, limits] = [vi.spyOn(inspector, "url"), vi.spyOn(AdaptiveTimeout.prototype, "limitMs")];
  onTestFinished(() => vi.restoreAllMocks());
  if (url) asked.mockReturnValue(url);
  await checkPort(build([]), { only: "law/mean", runs: 1, timeout });
  expect(limits.mock.results[0].value).toEqual(limit);
});
