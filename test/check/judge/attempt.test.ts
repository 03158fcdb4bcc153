import { describe, expect, test } from "vitest";
import { judgeCase, trackRequests } from "../../../src/check/judge/attempt.ts";
import { failingRequest, ignorePortError, toFailure } from "../../../src/check/judge/failure.ts";
import { NotSent, PortError } from "../../../src/port/connection.ts";
import { parseRequest } from "../../../src/port/request.ts";
import { ON_GO } from "./judged.ts";

describe("errorKind", () => {
  const request = parseRequest("mean 1");
  const failing = (errorKind, details) => () => Promise.reject(new PortError(errorKind, "why", details));

  test.each([
    ["crash", "wrong"],
    ["hang", "wrong"],
    ["malformed", "wrong"],
    ["unsupported", "unchecked"],
    ["surplus", "unchecked"],
    ["broken", "unchecked"],
  ])("%s is %s", async (errorKind, verdict) => {
    const { failure } = await judgeCase(
      { kind: "compare", request },
      failing(errorKind, { request, output: "log" }),
      ON_GO,
    );
    expect(failure).toEqual({ kind: "error", verdict, message: "why", requests: [request], errorKind, output: "log" });
    expect(await ignorePortError(failing(errorKind)())).toBeUndefined();
  });

  test("on one request of a case is not hidden by another that was left out", async () => {
    const errors = [new NotSent("why", true), new PortError("crash", "why", { request })];
    const ask = () => Promise.reject(errors.shift());
    const testCase = { kind: "law", law: "repeatable", request: parseRequest("simulate 1 0 2 0 2 1 1 1") };
    expect((await judgeCase(testCase, ask, ON_GO)).failure).toMatchObject({ verdict: "wrong", errorKind: "crash" });
  });

  test.each([true, false])("is not what a request is that was never sent, on purpose or not: %s", async (isLeftOut) => {
    const ask = () => Promise.reject(new NotSent("why", isLeftOut));
    expect(await judgeCase({ kind: "compare", request }, ask, ON_GO)).toEqual({
      failure: undefined,
      answers: new Map(),
      isLeftOut,
      isCutShort: !isLeftOut,
    });
  });

  test("that is worse than another's counts, whichever came first", async () => {
    const errors = ["unsupported", "crash"].map((errorKind) => new PortError(errorKind, "why", { request }));
    const testCase = { kind: "law", law: "repeatable", request: parseRequest("simulate 1 0 2 0 2 1 1 1") };
    expect((await judgeCase(testCase, () => Promise.reject(errors.shift()), ON_GO)).failure.errorKind).toBe("crash");
  });

  test("is kept apart from the answers, and from the requests that were never sent", async () => {
    const watched = (...replies) => {
      const ask = async ({ p }) => (replies[p] instanceof Error ? Promise.reject(replies[p]) : replies[p]);
      return trackRequests(ask, (asker) => Promise.allSettled(replies.map((_, p) => asker({ p }))));
    };
    const crash = new PortError("crash", "why");
    expect(await watched([7], crash)).toMatchObject({
      answers: new Map([[{ p: 0 }, [7]]]),
      errors: [crash],
      isCutShort: false,
    });
    expect(await watched(new NotSent("why", true), new NotSent("why"))).toMatchObject({
      isLeftOut: true,
      isCutShort: true,
    });
    await expect(watched(new Error("unheeded"))).rejects.toThrow("unheeded");
  });

  test("names its request last, if it has one", () => {
    const before = [parseRequest("mean 2")];
    expect(failingRequest(toFailure(new PortError("crash", "why", { request, before })))).toBe(request);
    expect(toFailure(new PortError("broken", "why")).requests).toEqual([]);
    return expect(ignorePortError(Promise.reject(new Error("ours")))).rejects.toThrow("ours");
  });

  test("that is not the port's is thrown", () =>
    expect(judgeCase({ kind: "compare", request }, () => Promise.reject(new Error("why")), ON_GO)).rejects.toThrow(
      "why",
    ));
});
