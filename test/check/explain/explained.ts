// The explanation alone: a few cases are judged, and those that fail are explained. No whole check runs.

import { expect } from "vitest";
import { planCheck } from "../../../src/check/checks/plan.ts";
import { explainFailures } from "../../../src/check/explain/explain.ts";
import { judgeCase } from "../../../src/check/judge/attempt.ts";
import { identifyDraws } from "../../../src/check/judge/identify.ts";
import { readOptions } from "../../../src/check/plan/options.ts";
import { FUNCTION_NAMES } from "../../../src/model/functions.ts";
import { parseRequest } from "../../../src/port/request.ts";
import { Session } from "../../../src/port/session.ts";
import { build, KINDS, QUICK, restartable } from "../../zoo/build.ts";
import { FAULTY } from "../../zoo/faulty.ts";

export const GO = KINDS["Go's generator"];
export const OWN = KINDS["its own generator"];
export const OFFERING = KINDS["its own generator and `random`"];

export const editsOf = (...names) => names.flatMap((name) => FAULTY.find((fault) => fault.name === name).edits);
export const upTo = (n) => Array.from({ length: n }, (_, i) => ((i * 7) % n) + 1).join(" ");
export const byLaw = (law, line) => ({ kind: "law", law, request: parseRequest(line) });

/** One or two requests for each part, and for each guard. */
const USUAL = [
  "simulate 7 0.3 61.7 10.3 1.7 24 16.7 2",
  "simulate 8 0.6 61.7 0 0.7 24 1.5 1",
  "simulate 9 0.3 61.7 10.3 0 24 16.7 2",
  "simulate 9 0.3 61.7 -1 2 24 16.7 2",
  "simulate 9 0.3 61.7 10.3 2 24 16.7 0",
  ...[`percentile 50 ${upTo(10)}`, `percentile 72 ${upTo(10)}`, "percentile 0 2 1", "percentile 50"],
  ...["mean 0.5 0 2", "mean", `summarize ${upTo(200)}`, "summarize"],
];

/** `more` are lines of the protocol, or cases. */
export async function explained(edits, kind = GO, more = []) {
  const port = restartable(() => build(edits, kind));
  const session = new Session(port);
  const judging = { profile: await identifyDraws(session.ask, "quick", 1), depth: "quick" };
  const failed = [];
  for (const one of [...USUAL, ...more]) {
    const testCase = typeof one === "string" ? { kind: "compare", request: parseRequest(one) } : one;
    const history = session.history.slice();
    const { failure, answers } = await judgeCase(testCase, session.ask, judging);
    const check = testCase.kind === "compare" ? "compare/runs" : "statistics/randomness";
    if (failure)
      failed.push({ check, testCase, failure, answers, history: { requests: history, end: history.length } });
  }
  const outcome = { judging, compared: new Set(FUNCTION_NAMES), isReplayOnly: false };
  return explainFailures(port, planCheck(readOptions(QUICK), null), outcome, failed);
}

export async function onlyFinding(...args) {
  const { findings } = await explained(...args);
  expect(findings).toHaveLength(1);
  return findings[0];
}
