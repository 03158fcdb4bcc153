// The checker's promises, on ports in this process.
import { readFileSync } from "node:fs";
import fc from "fast-check";
import { afterEach, describe, expect, test, vi } from "vitest";
import { linkCases, orderedCases, seedCases } from "../src/check/checks/cases/chance.ts";
import { UNIDENTIFIED } from "../src/check/judge/profile.ts";
import { checkPort, formatReport, mean, percentile, simulate, summarize } from "../src/index.ts";
import { counts, startCounts } from "../src/laws/randomness.ts";
import { ALPHA, believable, dkwBound } from "../src/laws/significance.ts";
import { scratch } from "./support.ts";
import { build, checkEdited, KINDS, QUICK } from "./zoo/build.ts";
import { DELIVERY, FAULTY, SEED } from "./zoo/faulty.ts";

const model = { simulate, percentile, mean, summarize };
const GO = KINDS["Go's generator"];
const editsOf = (...names) => names.flatMap((name) => FAULTY.find((fault) => fault.name === name).edits);
const statusOf = (report, id) => report.checks.find((check) => check.id === id).status;

describe("a report", () => {
  test("of the model is exact and complete, reaches every branch, and skips the statistics", async () => {
    const report = await checkPort(build([]), { require: "exact" });
    expect(report).toMatchObject({ schema: 1, verdict: "exact", passed: true, complete: true, seed: 1, findings: [] });
    expect(report).toMatchObject({ depth: "normal", allowed: [], covered: { missed: [] } });
    expect(Object.keys(report.covered.counts)).toEqual(report.covered.reached);
    expect(report.unchecked).toEqual([
      expect.stringMatching(/sizes above 131,\d+, and times and samples outside 1e-6 to 1e\+13/),
    ]);
    expect(report.covered.largest.messages).toBeGreaterThan(100_000);
    expect(report.covered.largest.retransmissions).toBeGreaterThan(2 ** 17);
    expect(statusOf(report, "statistics/randomness")).toBe("skipped");
  });

  test("of a port with its own generator rests on the statistics, and says what they cannot see", async () => {
    const report = await checkEdited([], KINDS["its own generator"], { ...QUICK, require: "equivalent" });
    expect(report).toMatchObject({ verdict: "equivalent", passed: true });
    expect(statusOf(report, "statistics/randomness")).toBe("passed");
    expect(report.unchecked.join()).toContain("does not answer `random`");
    expect(report.covered.missed).toEqual(["draw equal to the loss rate"]);
  });

  test("shows the smallest request, with the reference's answer beside the port's", async () => {
    const report = await checkEdited([DELIVERY, "arrival"], GO, QUICK);
    expect(report.findings).toEqual([
      expect.objectContaining({
        verdict: "wrong",
        cause: "no-blocking",
        part: "delivery",
        stage: "delivery",
        message: expect.stringContaining("delivers each message as it arrives"),
        requests: ["simulate 2 0.5 2 0 2 2 1 1"],
        offset: 0,
        expected: [17, 16],
        actual: [17, 1],
      }),
    ]);
    const failed = report.checks.filter(({ status }) => status === "failed").map(({ id }) => id);
    expect(report.findings[0].checks.toSorted()).toEqual(failed.toSorted());
    expect(await checkEdited([DELIVERY, "arrival"], GO, QUICK)).toEqual(report);
  });

  test("shows a long answer around its first difference", async () => {
    const { findings } = await checkEdited(editsOf("forgets streams every 4096 messages"), GO, {
      only: "compare/counts",
    });
    expect(findings[0]).toMatchObject({ cause: null, stage: "delivery", offset: 4094 });
    expect(findings[0].actual.slice(0, 2)).toEqual(findings[0].expected.slice(0, 2));
  });

  test("spells out numbers that JSON lacks", async () => {
    const { findings } = await checkEdited(editsOf("has no mean of nothing"), GO, { only: "*guards" });
    expect(findings[0]).toMatchObject({ requests: ["mean"], expected: [0], actual: ["NaN"] });
  });

  test("counts the cases that reach each branch", async () => {
    // Three lists with 11 values of p outside the range, one with three, and the empty list with five.
    const { covered } = await checkPort(model, { only: "compare/sample-guards" });
    expect(covered.counts).toEqual({
      "rank below the first": 3 * 6 + 2,
      "rank past the last": 3 * 5 + 1,
      "percentile of no samples": 5,
      "mean of no samples": 1,
    });
  });

  test("of the laws alone says that nothing was compared", async () => {
    const report = await checkPort(model, { ...QUICK, only: "law" });
    expect(formatReport(report, "text")).toMatch(/^the laws hold .*no function was compared/);
  });

  test("is written to the files asked for", async () => {
    const path = `${scratch()}/new/report.json`;
    const report = await checkPort(model, { only: "law/mean", report: path });
    expect(JSON.parse(readFileSync(path, "utf8"))).toEqual(report);
  });
});

describe("draws", () => {
  const own = build([], { generator: "mulberry" });
  const firstFinding = async (port, only) => (await checkPort(port, { only })).findings[0];

  test("that `simulate` does not use are wrong", async () => {
    const finding = await firstFinding({ ...model, random: own.random }, "fixtures/generator");
    expect(finding).toMatchObject({ verdict: "wrong", stage: "draws", requests: ["random 1 1"] });
  });

  test("that leave Go's after a refill are wrong, at the draw", async () => {
    const random = (seed, count) =>
      build([])
        .random(seed, count)
        .map((draw, i) => (i < 607 ? draw : 1 - draw));
    expect((await firstFinding({ ...model, random }, "fixtures/generator")).message).toContain("Draw 607 of `random`");
  });

  test.each([
    ["outside [0, 1)", (draw, i) => (i === 5000 ? -draw : draw)],
    ["the same jitter as the one before", (draw, i, all) => (i % 607 === 606 ? all[i - 1] : draw)],
    ["not uniform", (draw, i) => (i < 1000 ? draw : draw ** 1.05)],
  ])("of another generator are tested themselves: %s", async (message, change) => {
    const random = (seed, count) => own.random(seed, count).map(change);
    expect((await firstFinding({ ...own, random }, "statistics/draws")).message).toContain(message);
  });

  test("that are stuck on one seed are wrong", async () => {
    const edits = [SEED, `seed === 0 ? () => 0.999999 : ${SEED}`];
    const { verdict, findings } = await checkEdited(edits, GO, QUICK);
    expect([verdict, findings[0].requests[0]]).toEqual(["wrong", expect.stringMatching(/^simulate 0 /)]);
  });

  test("that differ between starts are wrong", async () => {
    const edits = [SEED, "goRandom(BigInt(seed) + (kept.salt ??= BigInt(Math.floor(Math.random() * 2 ** 30))))"];
    const { findings } = await checkEdited(edits, KINDS["its own generator"], QUICK);
    expect(findings[0]).toMatchObject({ verdict: "wrong", cause: "unseeded" });
  });

  test("that throw do not stop the rest of the check", async () => {
    const report = await checkPort({ ...model, random: () => Promise.reject(new Error("not yet")) }, QUICK);
    expect(report.findings).toMatchObject([{ verdict: "wrong", output: expect.stringMatching(/^Error: not yet\n/) }]);
    expect(statusOf(report, "compare/runs")).toBe("passed");
  });
});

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

  test("that loop for ever are interrupted, and are a hang with its request", async () => {
    const report = await checkPort(build(["draw() < lossRate", "draw() >= lossRate"]), { ...QUICK, timeout: 0.5 });
    expect(report.findings).toMatchObject([
      {
        verdict: "wrong",
        message: expect.stringContaining("`simulate` did not return within 0.5 s"),
        requests: [expect.stringMatching(/^simulate 1 0 /)],
      },
    ]);
    expect(report.parts.percentile).toBe("sound");
  });

  test("that never settle are a hang, which hides nothing in the other functions", async () => {
    const stuck = (samples) => (samples.length === 3 ? new Promise(() => {}) : mean(samples));
    const port = { ...build([DELIVERY, "arrival"]), mean: stuck };
    const report = await checkPort(port, { ...QUICK, timeout: 0.5 });
    expect(report.findings).toMatchObject([
      { verdict: "wrong", part: null, message: expect.stringContaining("`mean`") },
      { cause: "no-blocking" },
    ]);
    expect(report.parts).toMatchObject({ percentile: "sound", mean: "hidden" });
    expect(statusOf(report, "compare/samples")).toBe("failed");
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

describe("a selection", () => {
  test("takes ids, groups, patterns and lists, and marks the report incomplete", async () => {
    const report = await checkPort(model, { only: ["state/", "law/mean, *ties"], skip: "state/f*", runs: 1 });
    const ran = report.checks.filter(({ status }) => status === "passed").map(({ id }) => id);
    expect(ran).toEqual([
      "protocol/conversation",
      "state/runs",
      "state/samples",
      "law/mean",
      "fixtures/ties",
      "compare/ties",
    ]);
    expect(report.complete).toBe(false);
  });

  test("with no comparison of a function cannot meet a requirement that needs one", async () => {
    const options = { ...QUICK, only: "law/stream-order,percentile" };
    const own = build([], { generator: "mulberry" });
    await expect(checkPort(own, { ...options, require: "exact" })).rejects.toThrow("none of `simulate`");
    const report = await checkPort(own, options);
    expect(report.uncompared).toEqual(["simulate"]);
    expect(formatReport(report, "text").split("\n")[0]).toContain("`simulate`");
  });

  test("of checks that do not apply is unchecked", async () => {
    expect((await checkPort(model, { only: "fixtures/generator" })).verdict).toBe("unchecked");
  });
});

test.each([
  [model, { only: "stream-order" }, "Did you mean law/stream-order?"],
  [model, { skip: "nothing" }, 'skip "nothing" matches no check'],
  [model, { only: "law", skip: "law" }, "leaves no check"],
  [model, { only: "law", require: "exact" }, "needs a comparison with the reference"],
  [model, { allow: "no-blocking" }, "not a cause that can be allowed"],
  [model, { depth: "full" }, "depth must be"],
  [model, { batch: true }, "batch is for a command"],
  [model, { only: 5 }, "only must be a text"],
  [model, { require: "wrong" }, "require must be"],
  [model, { seed: 1.5 }, "seed must be"],
  [model, { runs: 0 }, "runs must be"],
  [model, { timeout: -1 }, "timeout must be"],
  [model, { requires: "exact" }, "an option must be one of"],
  [{ command: "python3 adapter.py" }, {}, "command must be the program and its arguments"],
  [{}, {}, "a port must be"],
  [{ command: ["port"], batch: true }, {}, "batch is an option"],
  [{ ...model, require: "exact" }, {}, "require is an option"],
  [{ command: ["port"], dir: "." }, {}, "a key of the port must be one of command, cwd"],
  [{ command: ["port"], cwd: 5 }, {}, "cwd must be a string"],
  [{ command: ["port"] }, { batch: "false" }, "batch must be a boolean"],
  [model, { seed: 2 ** 60 }, "within ±9007199254740991"],
  [model, { replay: 0 }, "replay must be a string"],
  [model, { report: true }, "report must be a path"],
  [model, { onProgress: true }, "onProgress must be a function"],
  [model, "exact", "an option must be given in an object"],
])("a wrong call is refused: %#", (port, options, message) =>
  expect(checkPort(port, options)).rejects.toThrow(message),
);

describe("the chance of a false alarm", () => {
  test("adds up to less than 10^-6, as docs/derivations.md says", () => {
    const none = { retries: new Float64Array(), jitters: new Float64Array() };
    const many = (length, make) => Array.from({ length }, (_, i) => make(i + 1));
    const departingSettings = new Map(many(1000, (i) => [i, { lossRate: i / 1001, jitterMs: 1, count: 1 }]));
    const seen = { departingSeeds: new Set(many(32, BigInt)), departingSettings };
    const context = { settings: { seed: 1, depth: "deep", allow: [] }, seen, profile: UNIDENTIFIED };
    const cases = [linkCases, seedCases, orderedCases].flatMap((make) => make(context));
    // A long run has three more tests: of its distribution, its repeats and its greatest number of losses.
    const tests = cases.map(({ kind, request }) =>
      kind === "law" ? counts(request, none).length + 3 : startCounts(request, []).length,
    );
    // One more run is for the port's own draws.
    expect(tests.reduce((sum, count) => sum + count, Math.max(...tests))).toBeLessThanOrEqual(9000);
    expect(9000 * ALPHA).toBeLessThan(1e-6);
  });

  test("of one count is below alpha, by the exact binomial, and not far below", () => {
    const [n, p] = [1000, 0.2];
    let logChance = n * Math.log(1 - p);
    let alarm = 0;
    for (let k = 0; k <= n; logChance += Math.log(((n - k) * p) / ((k + 1) * (1 - p))), k++) {
      if (!believable(k, n, p)) alarm += Math.exp(logChance);
    }
    expect(alarm).toBeLessThan(ALPHA);
    expect(alarm).toBeGreaterThan(ALPHA / 100);
  });

  test("of one distribution is 2 exp(-2 n gap^2)", () => {
    expect((2 * Math.exp(-2 * 5000 * dkwBound(5000) ** 2)) / ALPHA).toBeCloseTo(1, 9);
  });
});
