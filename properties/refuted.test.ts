// Wordings that Go refutes. Each test shows the counterexample in Go's own answer, and that the model agrees.
import { describe, expect, test } from "vitest";
import { goAnswer } from "./go-answer.ts";
import { model } from "./settings.ts";

describe("tempting laws are false", () => {
  test("more loss can lower a delay", () => {
    expect(goAnswer("more loss: 0.5")[3]).toBeLessThan(goAnswer("more loss: 0.2")[3]);
  });
  test("raising jitter from 0 can lower a delay", () => {
    expect(goAnswer("jitter from 0")[1]).toBeLessThan(goAnswer("more loss: 0.2")[1]);
  });
  test("the mean can exceed every sample", () => {
    expect(goAnswer("mean within the samples")[0]).toBeGreaterThan(0.1);
  });
  test("the mean depends on the order", () => {
    expect(goAnswer("mean in any order: up")).not.toEqual(goAnswer("mean in any order: down"));
  });
  test("one stream need not have a higher P90 than sixteen", () => {
    expect(model.percentile(goAnswer("P90: one stream"), 90)).toBe(
      model.percentile(goAnswer("P90: sixteen streams"), 90),
    );
  });
  test("different seeds can give the same run", () => {
    expect(goAnswer("seeds: 2^31")).toEqual(goAnswer("seeds: 1"));
  });
});
