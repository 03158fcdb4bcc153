// What the laws leave open: the model's fast paths against plain definitions, and its refusals.
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import * as plain from "../ports/typescript/model.ts";
import { goRandom, mean, percentile, simulate, summarize } from "../src/index.ts";
import { runs, samplings, WHOLE_DOMAIN } from "../src/laws/arbitraries.ts";
import { BOOK, RUN_FIELDS } from "../src/model/config.ts";
import { goDraws, listedDraws, OutOfDraws } from "../src/model/draws.ts";
import { firstDraws } from "../src/model/go-random.ts";
import { simulateOn } from "../src/model/simulate.ts";
import { traceOn } from "../src/model/trace.ts";
import { validateRun } from "../src/model/validate.ts";
import { holds } from "./settings.ts";

// The plain model's generator cannot load here, since its seed table is a template until `holcheck init` fills it in.
// So the plain model draws from the generator of ports/node, which is the same algorithm in JavaScript.
vi.mock("../ports/typescript/go-random.ts", async () => {
  const { goRandom } = await import("../ports/node/go-random.mjs");
  return { goRandom: (seed) => goRandom(BigInt(seed)) };
});

const LINK = { seed: 1, lossRate: 0.5, rttMs: 2, jitterMs: 1, rtoFactor: 2, count: 1, intervalMs: 1 };

describe("simulate", () => {
  test("has the bits of the plain loop in ports/typescript/model.ts", () =>
    holds(runs(WHOLE_DOMAIN), (run) =>
      expect(simulate(run, run.streams).join()).toBe(plain.simulate(run, run.streams).join()),
    ));

  test("gives the same delays on a list of Go's draws as on Go's generator", () => {
    const config = { ...BOOK, lossRate: 0.4, count: 2000 };
    expect(simulateOn(listedDraws(firstDraws(42, 6000)), config, 3)).toEqual(simulate(config, 3));
  });

  test("says when a list of draws runs out, and not before", () => {
    expect(() => simulateOn(listedDraws([0.25, 0.75]), LINK, 1)).toThrow(OutOfDraws);
    expect([...simulateOn(listedDraws([0.25, 0.75, 0.5]), LINK, 1)]).toEqual([5.5]);
  });

  test("delivers on a draw equal to the loss rate, and loses on the one below", () =>
    holds(fc.double({ min: 2 ** -10, max: 0.99, noNaN: true }), (lossRate) => {
      const delay = (draw) => simulateOn(listedDraws([draw, 1 - 2 ** -53]), { ...LINK, lossRate, jitterMs: 0 }, 1)[0];
      expect([delay(lossRate), delay(lossRate * (1 - 2 ** -52))]).toEqual([1, 5]);
    }));

  test("draws again where 63 bits round to 1, for loss and for jitter", () => {
    const ONE = [-1, 0x7fffffff];
    const draws = ({ words }) => {
      words.set([...ONE, 0, 0x10000000, 0, 0x60000000, ...ONE, 0, 0x20000000]);
      return 5;
    };
    expect([...simulateOn(draws, LINK, 1)]).toEqual([4 + 1 + 0.25]);
  });

  test("traces the losses and the jitter draw of each message", () => {
    const draws = () => listedDraws([0.1, 0.2, 0.9, 0.75, 0.6, 0.99]);
    const trace = (config) =>
      Object.values(traceOn(draws, { ...LINK, count: 2, ...config })).map((values) => [...values]);
    expect(trace({})).toEqual([
      [2, 0],
      [0.75, 0.99],
    ]);
    expect(trace({ jitterMs: 0 })).toEqual([
      [2, 0],
      [0, 0],
    ]);
  });

  test("spends no memory on streams", () => {
    expect(simulate(BOOK, 2 ** 53 - 1)).toEqual(simulate(BOOK, 600));
    expect(simulateOn(goDraws(42), BOOK, 2 ** 32 + 1)).toEqual(simulate(BOOK, 600));
  });

  test("is not upset by a getter that calls it again", () => {
    const config = {
      ...BOOK,
      get rttMs() {
        simulate({ ...BOOK, seed: 7 }, 1);
        return BOOK.rttMs;
      },
    };
    expect(simulate(config, 1)).toEqual(simulate(BOOK, 1));
  });

  test("changes neither its config nor an earlier result", () => {
    const first = simulate(Object.freeze({ ...BOOK }), 1);
    const copy = first.slice();
    simulate({ ...BOOK, seed: 1 }, 1);
    expect(first).toEqual(copy);
  });
});

describe("the statistics", () => {
  const long = fc.oneof(
    fc.array(fc.double({ noNaN: true, min: -1e300, max: 1e300 }), { minLength: 1, maxLength: 500, size: "max" }),
    fc
      .tuple(fc.nat(), fc.integer({ min: 1, max: 20_000 }), fc.constantFrom(1, 3, 40))
      .map(([seed, n, power]) => Array.from(firstDraws(seed, n), (u) => u ** power)),
    fc.array(fc.constantFrom(-1.7e308, 1.7e308, 0), { minLength: 1, maxLength: 200, size: "max" }),
    fc.array(
      fc.nat(9).map((n) => n * Number.MIN_VALUE),
      { minLength: 1, maxLength: 200, size: "max" },
    ),
  );

  test("select what sorting would, from samples of any spread and order", () =>
    holds(fc.tuple(long, fc.integer({ min: 0, max: 100 }), fc.constantFrom(0, 1, -1)), ([drawn, p, order]) => {
      const samples = order === 0 ? drawn : drawn.toSorted((a, b) => order * (a - b));
      expect(percentile(samples, p) + 0).toBe(plain.percentile(samples, p) + 0);
    }));

  test("have the bits of the plain definitions, for plain and typed arrays, and leave both alone", () =>
    holds(samplings(WHOLE_DOMAIN), ({ samples, p }) => {
      const expected = [plain.percentile(samples, p), plain.mean(samples), ...Object.values(plain.summarize(samples))];
      for (const given of [[...samples], Float64Array.from(samples)]) {
        expect([percentile(given, p), mean(given), ...Object.values(summarize(given))].join()).toBe(expected.join());
        expect([...given]).toEqual(samples);
      }
    }));

  test("reach the last of the most buckets", () => {
    const samples = Array.from({ length: 20_001 }, (_, i) => (i * 7919) % 20_001);
    expect([percentile(samples, 100), percentile(samples, 99.99)]).toEqual([20_000, 19_998]);
  });

  test("are not upset by a getter that calls them again", () => {
    const samples = {
      length: 3,
      0: 1,
      1: 2,
      get 2() {
        return summarize([6, 6, 6]).max;
      },
    };
    expect(summarize(samples)).toEqual({ p50: 2, p99: 6, max: 6, mean: 3 });
  });

  test("take any finite p, and any array-like", () => {
    expect([percentile([2, 1, 3], 1e300), percentile([2, 1, 3], -1e300)]).toEqual([3, 1]);
    expect(summarize(Int32Array.of(3, 1, 2))).toEqual({ p50: 2, p99: 3, max: 3, mean: 2 });
    expect(summarize({ length: 2, 0: 4, 1: 2 })).toEqual({ p50: 2, p99: 4, max: 4, mean: 3 });
  });
});

describe("a RangeError names the field", () => {
  const refusal = (call) => {
    try {
      call();
    } catch (error) {
      return `${error.name}: ${error.message}`;
    }
  };
  const finite = ["lossRate", "rttMs", "jitterMs", "rtoFactor", "intervalMs"];

  test.each([
    ...finite.flatMap((field) =>
      [Number.NaN, Infinity, -Infinity, undefined].map((value) => [field, value, "a finite number"]),
    ),
    ...[1, 5, -0.1].map((value) => ["lossRate", value, "at least 0 and below 1"]),
    ["lossRate", 1 - 1e-8, "low enough for a count of 600 to take at most 10^10 attempts"],
    ...["rttMs", "intervalMs"].map((field) => [field, -1, "0 or more"]),
    ...[-1, 1.5, 1e8 + 1, Number.NaN].map((value) => ["count", value, "a whole number from 0 to 10^8"]),
    ...[1.5, 2 ** 53, 2n ** 63n, -(2n ** 63n) - 1n, Number.NaN].map((value) => [
      "seed",
      value,
      "a safe integer, or a bigint within int64",
    ]),
  ])("for %s of %s", (field, value, rule) => {
    expect(refusal(() => simulate({ ...BOOK, [field]: value }, 1))).toBe(
      `RangeError: ${field} must be ${rule}, not ${value}`,
    );
  });

  test.each([
    [() => simulate(BOOK, 1.5), "streams must be a whole number, not 1.5"],
    [() => simulate({ ...BOOK, rttMs: "60" }, 1), 'rttMs must be a finite number, not the text "60"'],
    [() => simulate({ ...BOOK, rttMs: [20, 60] }, 1), "rttMs must be a finite number, not the array [20, 60]"],
    [() => goRandom(0.5), "seed must be"],
    [() => validateRun({ ...BOOK, intervalMs: 1e306 }, 1), "the times overflow: lower rttMs, rtoFactor"],
    [() => validateRun({ ...BOOK, count: 2, intervalMs: 1.7e308, rttMs: 1e308 }, 1), "the times overflow"],
    [() => simulate({ ...BOOK, rtoFactor: 1e307 }, 1), "the times overflow"],
    [() => simulate({ ...BOOK, intervalMs: 3e305, jitterMs: 1e308 }, 1), "the times overflow"],
    [() => percentile([1], Number.NaN), "p must be a finite number"],
    [() => percentile(Float64Array.of(1, Number.NaN), 50), "samples[1] must be a finite number, not NaN"],
    [() => percentile([1, 2, null], 50), "samples[2] must be a finite number, not null"],
    [() => mean([1, "2"]), 'samples[1] must be a finite number, not the text "2"'],
    [() => summarize([Infinity]), "samples[0] must be"],
    [() => mean([1.7e308, 1.7e308]), "the sum of the samples must be a finite number"],
    [() => summarize(undefined), "samples must be an array of numbers"],
  ])("in %s", (call, message) => expect(refusal(call)).toContain(`RangeError: ${message}`));

  test("for each field of a run", () => {
    const refusals = RUN_FIELDS.map((field) => {
      const { streams, ...config } = { ...BOOK, streams: 1, [field]: Number.NaN };
      return refusal(() => simulate(config, streams))?.split(" ")[1];
    });
    expect(refusals).toEqual([...Object.keys(BOOK), "streams"]);
  });

  test("but not at the limits themselves", () => {
    for (const limit of [
      { count: 1e8 },
      { count: 1e10 / 128, lossRate: 127 / 128 },
      { count: 2, intervalMs: 1.2e308, rttMs: 1e308 },
    ]) {
      expect(refusal(() => validateRun({ ...BOOK, ...limit }, 1))).toBeUndefined();
    }
    expect([...simulate({ ...LINK, lossRate: 0, jitterMs: 0, rtoFactor: 1e308 }, 1)]).toEqual([1]);
  });
});
