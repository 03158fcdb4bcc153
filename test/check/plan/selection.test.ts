import { describe, expect, test } from "vitest";
import { planCheck } from "../../../src/check/checks/plan.ts";
import { readOptions } from "../../../src/check/plan/options.ts";

const planOf = (options) => planCheck(readOptions(options), null);

describe("a selection", () => {
  const setOf = (options) => Object.fromEntries(planOf(options).selection);

  test.each([
    [{ only: "law,statistics" }, { skip: "compare,fixtures,state" }],
    [{ only: "Percentile" }, { skip: "simulate mean summarize" }],
    [{ only: "LAW/Mean" }, { only: "law/mean" }],
    [{ only: "*ties" }, { only: ["fixtures/ties", "compare/ties/"] }],
    [{ only: "*" }, { skip: "protocol" }],
    [{ only: "protocol" }, { skip: "law,statistics,compare,fixtures,state" }],
  ])("%j is the same set as %j", (first, second) => {
    expect(setOf(first)).toEqual(setOf(second));
  });

  test("asks each check for its selected functions, and leaves out a law that lacks one", () => {
    expect(setOf({ only: "law/summary,compare/samples,compare/runs", skip: "mean" })).toEqual({
      "protocol/conversation": ["simulate", "percentile", "summarize"],
      "compare/runs": ["simulate"],
      "compare/samples": ["percentile", "summarize"],
    });
  });

  test("of the conversation alone asks for every function, and beside another check only for that check's", () => {
    expect(setOf({ only: "protocol" })["protocol/conversation"]).toHaveLength(4);
    expect(setOf({ only: "protocol,law/mean" })).toEqual({ "protocol/conversation": ["mean"], "law/mean": ["mean"] });
  });

  test.each([
    [{}, true],
    [{ only: "*" }, true],
    [{ skip: "mean" }, false],
    [{ skip: "law/mean" }, false],
    [{ allow: "seed-sign" }, false],
  ])("%j is complete: %s", (options, complete) => {
    expect(planOf(options).isComplete).toBe(complete);
  });

  test.each([
    [{ only: "stream-order" }, 'only "stream-order" matches no check. Did you mean law/stream-order?'],
    [{ skip: "nothing" }, 'skip "nothing" matches no check. Give simulate, percentile, mean, summarize, or an id'],
    [{ only: "law", require: "exact" }, "none of `simulate` or `percentile` or `mean` or `summarize`."],
    [{ only: "la" }, "matches no check"],
    [{ only: "law.mean" }, "matches no check"],
    [{ only: "" }, "matches no check. Give"],
    [{ only: "law", skip: "law" }, "skip leaves no check to run."],
  ])("%j is refused", (options, message) => {
    expect(() => planOf(options)).toThrow(message);
  });
});
