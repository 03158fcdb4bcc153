// Wordings that Go refutes. Each test shows the counterexample in Go's own answer, and that the model agrees.
import { describe, expect, test } from "vitest";
import { load } from "../fixtures/load.ts";
import { parseRequest } from "../src/port/request.ts";
import { model } from "./settings.ts";

const { cases } = load("counterexamples");

function go(name) {
  const { request, answer } = cases.find((one) => one.name === name);
  const asked = parseRequest(request);
  const ours =
    asked.name === "simulate" ? model.simulate(asked, asked.streams) : [model[asked.name](asked.samples, asked.p)];
  expect([...ours]).toEqual(answer);
  return answer;
}

describe("the five invariants, as first worded, are false", () => {
  test("with no loss, jitter alone blocks", () => {
    expect(go("no loss: one stream")[5].toFixed(2)).toBe("35.46");
    expect(go("no loss: six streams")[5].toFixed(2)).toBe("32.18");
  });
  test("send time plus delay can fall by a rounding", () => {
    const deliveries = go("monotonic delivery").map((delay, i) => i * 33.3 + delay);
    expect(deliveries.slice(2)).toEqual([423.30000000000007, 423.3]);
  });
  test("a delay can round below the one-way time", () => {
    expect(go("one-way time")[3]).toBe(29.999999999999986);
  });
  test("a third stream can raise a delay", () => {
    expect(go("more streams: two")).toEqual([30, 150, 30, 150, 30]);
    expect(go("more streams: three")).toEqual([30, 150, 30, 150, 120]);
  });
  test("the rank can round one too high", () => {
    expect(go("nearest rank: P7")).toEqual([8]);
    expect(go("nearest rank: P99.9")).toEqual([1000]);
  });
});

describe("other tempting laws are false", () => {
  test("more loss can lower a delay", () => {
    expect(go("more loss: 0.5")[3]).toBeLessThan(go("more loss: 0.2")[3]);
  });
  test("raising jitter from 0 can lower a delay", () => {
    expect(go("jitter from 0")[1]).toBeLessThan(go("more loss: 0.2")[1]);
  });
  test("the mean can exceed every sample", () => {
    expect(go("mean within the samples")[0]).toBeGreaterThan(0.1);
  });
  test("the mean depends on the order", () => {
    expect(go("mean in any order: up")).not.toEqual(go("mean in any order: down"));
  });
  test("one stream need not have a higher P90 than sixteen", () => {
    expect(model.percentile(go("P90: one stream"), 90)).toBe(model.percentile(go("P90: sixteen streams"), 90));
  });
  test("different seeds can give the same run", () => {
    expect(go("seeds: 2^31")).toEqual(go("seeds: 1"));
  });
});
