// holcheck/laws, as a team with a model of its own uses it.
import { describe, expect, test } from "vitest";
import { model, parameters } from "../properties/settings.ts";
import { openPort } from "../src/index.ts";
import { fc, laws, orderingLaws, runs, samplings } from "../src/laws.ts";
import { starterWith } from "./support.ts";
import { build } from "./zoo/build.ts";
import { MODES } from "./zoo/changed.ts";
import { ARRIVAL, DELIVERY, RANK, SEED, SENT } from "./zoo/faulty.ts";
import { GROWN } from "./zoo/grown.ts";

const isRound = (x) => Number(x.toPrecision(2)) === x && Math.abs(x) <= 1000;
const counterexample = async (id, port, seed) => (await fc.check(laws[id].property(port), { seed })).counterexample[0];

async function broken(port, ids = Object.keys(laws), options = {}) {
  const results = await Promise.all(
    ids.map((id) => fc.check(laws[id].property(port, options), { seed: 1, endOnFailure: true })),
  );
  return ids.filter((_, i) => results[i].failed);
}

describe("a simulator that has outgrown the book", () => {
  test.each(Object.keys(GROWN))("by %s breaks only the two laws that docs/laws.md names", async (name) => {
    expect(await broken(build(GROWN[name]))).toEqual(["randomness", "distribution"]);
  });

  test.each([
    ["never blocks", [DELIVERY, "arrival"]],
    ["blocks on the last arrival", ["set(stream, delivery)", "set(stream, arrival)"]],
    ["puts neighbours on one stream", ["i % Math.max(streams, 1)", "(i >> 1) % Math.max(streams, 1)"]],
  ])("breaks a law of ordering where it %s", async (_, edits) => {
    expect(await broken(build([...GROWN.backoff, ...edits]), orderingLaws)).not.toEqual([]);
  });
});

describe("a team's own fields", () => {
  const further = {
    mode: fc.constantFrom("normal", "fast"),
    backoff: fc.array(fc.integer({ min: 1, max: 8 })),
    maxAttempts: 0,
  };
  const inputs = { further };

  test("are keys of the config under every law", async () => {
    const port = build([...MODES.edits, "const delays", "backoff.push(backoff.at(-1) ?? 1); const delays"]);
    expect(await broken(port, [...orderingLaws, "repeatable", "summary"], { inputs })).toEqual([]);
  });

  test("shrink, and stand in the counterexample", async () => {
    const port = build([...MODES.edits, DELIVERY, `mode === "fast" && backoff.length > 0 ? arrival : ${DELIVERY}`]);
    const { counterexample } = await fc.check(laws["stream-order"].property(port, { inputs }), { seed: 1 });
    expect(counterexample[0]).toMatchObject({ mode: "fast", backoff: [1], maxAttempts: 0 });
    const isNormal = fc.property(runs({ count: 3, further }), ({ mode }) => mode === "normal");
    expect(fc.check(isNormal, { seed: 1 }).counterexample[0]).toMatchObject({ count: 3, mode: "fast", backoff: [] });
  });

  test("go through openPort, and do not excuse a dropped message", async () => {
    const port = await openPort({ command: starterWith(MODES.edits) });
    const holdsWith = (own) => fc.assert(laws.support.property(port, { inputs: { further: own } }), { seed: 1 });
    await holdsWith({ mode: "normal", backoff: [2] });
    await expect(holdsWith({ backoff: [1.5] })).rejects.toThrow('"backoff":[1.5]');
    await expect(holdsWith({ backoff: [], maxAttempts: 1 })).rejects.toMatchObject({
      cause: { message: expect.stringContaining("where it needs") },
    });
    await port.close();
  });

  test.each([
    [{ count: 1 }, "a further field must be one that a run lacks"],
    [{ "a b": 1 }, "must be a plain word"],
    [{ cap: Infinity }, "cap must be a value that JSON can hold"],
    [fc.record({}), "further must be an object with a key for each field"],
    [["mode"], "further must be an object with a key for each field"],
  ])("are refused where they are no such fields: %#", (own, message) => {
    expect(() => runs({ further: own })).toThrow(message);
  });
});

describe("a law", () => {
  test("needs only the functions that it calls, and names one that is missing", async () => {
    await fc.assert(laws["stream-order"].property({ simulate: model.simulate }), parameters(0.1));
    expect(() => laws.summary.property({ summarize: model.summarize })).toThrow("calls percentile");
  });

  test("is not misled by a result array that is reused", async () => {
    const reusing = ({ simulate }) => {
      const delays = [];
      return {
        ...model,
        simulate: (config, streams) => Object.assign(delays, { length: 0 }, simulate(config, streams)),
      };
    };
    expect(await broken(reusing(model))).toEqual([]);
    expect(await broken(reusing(build([SEED, "Math.random"])), ["repeatable"])).toEqual(["repeatable"]);
  });

  test("keeps to the inputs that it is given, so a model may refuse the others", async () => {
    const refusing = build([
      SENT,
      `${SENT} if (streams < 1 || rtoFactor <= 0 || jitterMs < 0) throw new Error("refused");`,
    ]);
    const inputs = { streams: fc.integer({ min: 1, max: 64 }), rtoFactor: 2, jitterMs: fc.nat(50) };
    expect(await broken(refusing, ["stream-order"])).toEqual(["stream-order"]);
    expect(
      await broken(
        refusing,
        Object.keys(laws).filter((id) => id !== "guards"),
        { inputs },
      ),
    ).toEqual([]);
    expect(() => laws.mean.property(model, { inputs: { loss: 0 } })).toThrow("a field must be one of");
  });

  test.each([
    [{ input: {} }, "an option must be one of strict, extremes, inputs"],
    [{ strict: "yes" }, "strict must be a boolean"],
    [{ inputs: { lossRate: [0.05, 0.2] } }, "lossRate must be a finite number, not the array [0.05, 0.2]"],
    [{ inputs: { lossRate: 5 } }, "lossRate must be at least 0 and below 1"],
    [{ inputs: { count: "600" } }, "count must be a whole number"],
    [{ inputs: { samples: 3 } }, "samples must be an array"],
    [{ inputs: { p: Number.NaN } }, "p must be a finite number"],
  ])("refuses %j", (options, message) => {
    expect(() => laws["stream-order"].property(model, options)).toThrow(message);
  });

  test("refuses an impossible value from an arbitrary, before any function gets it", () => {
    const property = laws["stream-order"].property(model, { inputs: { lossRate: fc.constantFrom(0.5, 1) } });
    return expect(fc.assert(property)).rejects.toThrow(/^lossRate must be/);
  });

  test.each([
    { jitterMs: 1e-12 },
    { jitterMs: fc.double({ min: 0, max: 50, noNaN: true }) },
    { intervalMs: 1e9 + 0.1 },
  ])("of chance holds where rounding hides the jitter: %#", async (inputs) => {
    expect(await broken(model, ["randomness", "distribution"], { inputs })).toEqual([]);
  });

  test.each([{}, { lossRate: 0.05 }])("of chance has its own count, and finds too little loss: %j", async (link) => {
    const inputs = { ...link, count: fc.nat(50), streams: 2 };
    const tooFew = build(["draw() < lossRate", "draw() < 0.8 * lossRate"]);
    expect(await broken(tooFew, ["randomness"], { inputs })).toEqual(["randomness"]);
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
