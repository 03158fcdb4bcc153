// The five invariants of the simulator.
//
// Each holds under an exact condition, and is false as it is usually worded. So each stands here twice: as a property
// over every input, and as the counterexample to the looser wording, in an answer recorded from Go.
//
// To hold your own model to them, import `laws` from "holcheck/laws" and put your functions in place of `model`.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { laws } from "../src/laws.ts";
import { goAnswer } from "./go-answer.ts";
import { model, parameters } from "./settings.ts";

/** The model has Go's own arithmetic, so it gets no allowance for rounding, and times of any magnitude. */
const STRICTLY = { strict: true, extremes: true };

describe("With no loss, the stream count makes no difference", () => {
  test("as long as jitter is at most the time between two messages of a stream", () =>
    fc.assert(laws["no-loss"].property(model, STRICTLY), parameters()));

  test("but with more jitter than that, jitter alone blocks", () => {
    expect(goAnswer("no loss: one stream")[5].toFixed(2)).toBe("35.46");
    expect(goAnswer("no loss: six streams")[5].toFixed(2)).toBe("32.18");
  });
});

describe("Delivery on a stream is monotonic", () => {
  test("to within two ulps of the clock, and exactly where the interval is a whole number", () =>
    fc.assert(laws["stream-order"].property(model, STRICTLY), parameters()));

  test("but not to the last bit: send time plus delay can fall by a rounding", () => {
    const deliveries = goAnswer("monotonic delivery").map((delay, i) => i * 33.3 + delay);
    expect(deliveries.slice(2)).toEqual([423.30000000000007, 423.3]);
  });
});

describe("A delay is at least the one-way time", () => {
  test("to within one ulp of the clock, and exactly where the interval and the one-way time are whole numbers", () =>
    fc.assert(laws["one-way-floor"].property(model, STRICTLY), parameters()));

  test("but not to the last bit: a delay can round below a one-way time of 30", () => {
    expect(goAnswer("one-way time")[3]).toBe(29.999999999999986);
  });
});

describe("More streams never raise a delay", () => {
  test("where the new count is a multiple of the old, or gives each message a stream of its own", () =>
    fc.assert(laws["more-streams"].property(model, STRICTLY), parameters()));

  test("but from two streams to three, a message can land behind a lost one", () => {
    expect(goAnswer("more streams: two")).toEqual([30, 150, 30, 150, 30]);
    expect(goAnswer("more streams: three")).toEqual([30, 150, 30, 150, 120]);
  });
});

describe("A percentile is the nearest rank", () => {
  test("in that it is a sample, with at most p% of the samples below it and at least p% at or below it", () =>
    fc.assert(laws["nearest-rank"].property(model, STRICTLY), parameters()));

  test("but not with fewer than p% below it: p / 100 * n can round up, and the rank with it", () => {
    expect(goAnswer("nearest rank: P7")).toEqual([8]);
    expect(goAnswer("nearest rank: P99.9")).toEqual([1000]);
  });
});
