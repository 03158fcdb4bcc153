import { describe, expect, test } from "vitest";
import { conversationFailure } from "../../src/check/checks/failure-log.ts";
import { talliesFor } from "../../src/check/checks/outcome.ts";
import { planCheck } from "../../src/check/checks/plan.ts";
import { readOptions } from "../../src/check/plan/options.ts";
import { resultsOf, settleVerdict } from "../../src/check/settle.ts";
import { PortError } from "../../src/port/connection.ts";

const TWO = { only: "law/mean,compare/samples", skip: "percentile,summarize" };
const planOf = (options) => planCheck(readOptions(options), null);
const failure = (errorKind, cause) => conversationFailure(new PortError(errorKind, "why", { cause }), []);

/** `changes` has what differs, for each check, from a pass. */
function settled(changes = {}, record = {}, options = TWO) {
  const plan = planOf(options);
  const tallies = talliesFor(plan.selection, true);
  for (const [id, change] of Object.entries(changes)) Object.assign(tallies.get(id), change);
  const result = settleVerdict(plan, { tallies, failed: [], compared: new Set(["mean"]), ...record });
  return { ...result, of: (id) => result.checks.find((check) => check.id === id) };
}

describe("a check", () => {
  test.each([
    [{ cases: 3 }, { status: "passed", verdict: "exact", cases: 3 }],
    [{ verdict: "close" }, { status: "passed", verdict: "close", cases: 0 }],
    [{ verdict: "equivalent" }, { status: "failed", verdict: "equivalent", cases: 0 }],
    [{ verdict: "unchecked" }, { status: "failed", verdict: "unchecked", cases: 0 }],
    [
      { isFinished: false },
      { status: "failed", verdict: "unchecked", cases: 0, reason: "the run stopped before its end" },
    ],
    [
      { isFinished: false, verdict: "wrong" },
      { status: "failed", verdict: "wrong", cases: 0 },
    ],
    [{ skipped: "why" }, { status: "skipped", verdict: null, cases: 0, reason: "why" }],
    [
      { skipped: "why", verdict: "wrong" },
      { status: "failed", verdict: "wrong", cases: 0 },
    ],
  ])("with %j is %j, and the run has the worst verdict", (tally, result) => {
    const { verdict, of, failed } = settled({ "law/mean": tally });
    expect(of("law/mean")).toEqual({ id: "law/mean", title: expect.any(String), ...result });
    expect([verdict, failed]).toEqual([result.verdict ?? "exact", []]);
  });

  test("that is not selected is skipped", () => {
    expect(settled().of("compare/runs")).toMatchObject({ status: "skipped", reason: "not selected" });
  });
});

describe("the conversation", () => {
  const AT_EXIT = { failedAtExit: failure("crash", "fails-at-exit") };

  test("fails for a bad exit, unless that is allowed", () => {
    const { of, failed } = settled({}, AT_EXIT);
    expect([of("protocol/conversation").verdict, of("law/mean").verdict, failed]).toEqual([
      "wrong",
      "exact",
      [AT_EXIT.failedAtExit],
    ]);
    expect(settled({}, AT_EXIT, { ...TWO, allow: "fails-at-exit" }).verdict).toBe("exact");
  });

  test("that breaks is unchecked, and excuses no wrong answer", () => {
    const stoppedBy = failure("broken");
    expect(settled({}, { stoppedBy, compared: new Set() }, { ...TWO, require: "exact" })).toMatchObject({
      verdict: "unchecked",
      failed: [stoppedBy],
    });
    expect(settled({ "law/mean": { verdict: "wrong" } }, { stoppedBy }).verdict).toBe("wrong");
  });

  test("is not blamed a second time for a skipped answer", () => {
    expect(settled({}, { stoppedBy: failure("skipped") }).failed).toEqual([]);
  });

  test("with a surplus answer leaves nothing that was seen standing", () => {
    const stoppedBy = failure("surplus");
    const changes = { "law/mean": { verdict: "wrong", cases: 7 }, "compare/samples": { skipped: "why" } };
    const { verdict, of, failed } = settled(changes, { stoppedBy, ...AT_EXIT, failed: [failure("error")] });
    expect([verdict, of("law/mean").verdict, of("compare/samples").status, failed]).toEqual([
      "unchecked",
      "unchecked",
      "skipped",
      [stoppedBy],
    ]);
    expect(of("law/mean")).toMatchObject({ cases: 7 });
  });

  test("alone passes only where nothing else was selected", () => {
    const { verdict, failed } = settled({ "law/mean": { skipped: "why" }, "compare/samples": { skipped: "why" } });
    expect([verdict, failed[0].failure.message]).toEqual([
      "unchecked",
      expect.stringContaining("No selected check applies"),
    ]);
    expect(settled({}, {}, { only: "protocol" }).verdict).toBe("exact");
  });
});

describe("a function that was asked for and not compared", () => {
  const BLIND = { compared: new Set() };

  test.each([
    [undefined, "exact"],
    ["equivalent", "exact"],
    ["close", "unchecked"],
    ["exact", "unchecked"],
  ])("is named, and with require %s the run is %s", (require, verdict) => {
    expect(settled({}, BLIND, { ...TWO, require })).toMatchObject({ verdict, uncompared: ["mean"] });
    expect(settled({}, {}, { ...TWO, require })).toMatchObject({ verdict: "exact", uncompared: [] });
  });

  test("is no news where a check has failed or is unfinished", () => {
    for (const tally of [{ verdict: "wrong" }, { isFinished: false }]) {
      expect(settled({ "law/mean": tally }, BLIND, { ...TWO, require: "exact" }).failed).toEqual([]);
    }
  });

  test("is a wrong call where the selection shows it", () => {
    const options = { only: "law/stream-order,percentile", require: "exact" };
    expect(() => planOf(options)).toThrow(
      '`{ require: "exact" }` needs a comparison with the reference, and the selected checks make none of `simulate`.',
    );
  });
});

test("a result has the time of its check, which stays out of its JSON", () => {
  const tallies = new Map([["law/mean", { verdict: "exact", cases: 1, isFinished: true, seconds: 1.5 }]]);
  const result = resultsOf(tallies, "close").find(({ id }) => id === "law/mean");
  expect([result.seconds, JSON.stringify(result).includes("seconds")]).toEqual([1.5, false]);
});
