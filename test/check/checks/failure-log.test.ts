import { expect, test } from "vitest";
import { FailureLog } from "../../../src/check/checks/failure-log.ts";
import { parseRequest } from "../../../src/port/request.ts";

test("a rare fault in a long run keeps one history, and each other kind of failure is still kept", () => {
  const request = parseRequest("mean 1");
  const log = new FailureLog();
  for (const check of [...Array(50).fill("compare/samples"), "state/samples"]) {
    const history = { requests: Array(20_000).fill(request), end: 5 };
    const failure = { verdict: "wrong", requests: [request] };
    log.add({ check, testCase: { kind: "compare", request }, failure, answers: new Map(), history }, "case");
  }
  expect(log.all.map(({ check }) => check)).toEqual(["compare/samples", "state/samples"]);
});
