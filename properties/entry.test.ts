// holcheck/laws, as a team with a model of its own uses it.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { laws, runs, samplings } from "../src/properties.ts";
import { build } from "../test/zoo/build.ts";
import { ARRIVAL, DELIVERY, LOOP, RANK } from "../test/zoo/faulty.ts";
import { model, parameters } from "./settings.ts";

const isRound = (x) => Number(x.toPrecision(2)) === x && Math.abs(x) <= 1000;
const counterexample = async (id, port, seed) => (await fc.check(laws[id].property(port), { seed })).counterexample[0];

describe("a law", () => {
  test("needs only the functions that it calls, and names one that is missing", async () => {
    await fc.assert(laws["stream-order"].property({ simulate: model.simulate }), parameters(0.1));
    expect(() => laws.summary.property({ summarize: model.summarize })).toThrow("calls percentile");
  });

  test("holds for a model that backs off, where it says nothing of timeouts", () => {
    const backingOff = build([LOOP, "for (let t = timeout; draw() < lossRate; t *= 2) attempt += t;"]);
    return fc.assert(laws["stream-order"].property(backingOff), parameters());
  });

  test("allows for rounding, unless it is strict", async () => {
    const regrouped = build([ARRIVAL, "streams > 4 ? attempt + (rttMs / 2 + jitter) : attempt + rttMs / 2 + jitter"]);
    const fails = async (options) =>
      (await fc.check(laws["worst-delay"].property(regrouped, options), { seed: 1 })).failed;
    expect([await fails({}), await fails({ strict: true })]).toEqual([false, true]);
  });

  test("discards and counts the cases that miss its conditions", async () => {
    const { numRuns, numSkips } = await fc.check(laws.guards.property(model), { seed: 1 });
    expect(numRuns).toBe(100);
    expect(numSkips).toBeGreaterThan(20);
  });

  test("says how it was broken", () =>
    expect(fc.assert(laws["stream-order"].property(build([DELIVERY, "arrival"])), { seed: 1 })).rejects.toMatchObject({
      cause: { message: "Message 1 is delivered before message 0 on the same stream." },
    }));
});

describe("a failure shrinks", () => {
  test("to four messages or fewer and round times, on nine seeds in ten", async () => {
    let plain = 0;
    for (let seed = 0; seed < 50; seed++) {
      const run = await counterexample("stream-order", build([DELIVERY, "arrival"]), seed);
      if (run.count <= 4 && [run.rttMs, run.jitterMs, run.intervalMs, run.rtoFactor].every(isRound)) plain++;
    }
    expect(plain).toBeGreaterThanOrEqual(45);
  });

  test("to a few round samples", async () => {
    const { samples } = await counterexample("nearest-rank", build([RANK, "Math.round((p / 100) * sorted.length)"]), 1);
    expect(samples.length).toBeLessThanOrEqual(3);
    expect(samples.every(isRound)).toBe(true);
  });
});

describe("the arbitraries", () => {
  test("take a value or an arbitrary for any field, and keep to both as they shrink", () => {
    const seen = [];
    const isShort = (run) => seen.push(run) > 0 && run.count < 30;
    const pinned = runs({ lossRate: 0.25, count: fc.integer({ min: 20, max: 50 }) });
    expect(fc.check(fc.property(pinned, isShort), { seed: 1 }).counterexample[0].count).toBe(30);
    expect(seen.filter(({ lossRate, count }) => lossRate !== 0.25 || count < 20)).toEqual([]);
    expect(fc.sample(samplings({ p: 95, samples: [1, 2] }), 1)).toEqual([{ p: 95, samples: [1, 2] }]);
  });

  test("give the model inputs that it accepts", () => {
    fc.assert(
      fc.property(runs(), (run) => model.simulate(run, run.streams).length === run.count),
      parameters(),
    );
    fc.assert(
      fc.property(
        samplings(),
        ({ samples, p }) => samples.length === 0 || samples.includes(model.percentile(samples, p)),
      ),
      parameters(),
    );
  });

  test("refuse a field that they do not have", () => {
    expect(() => runs({ loss: 0 })).toThrow("a field must be one of seed, lossRate");
  });
});
