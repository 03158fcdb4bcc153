// A witness as the report has it.
import { CHANCE_LAWS } from "../../laws/index.ts";
import { streamsOf } from "../../laws/law.ts";
import { formatRequest, type SimulateRequest } from "../../port/request.ts";
import { deciding, type Failure } from "../judge/failure.ts";
import type { Prediction } from "../judge/prediction.ts";
import type { Finding, JsonNumber, MessageRow } from "../report.ts";
import { type Witness, waitedFor } from "./witness.ts";

const WINDOW = 6;
/** How many agreeing values are shown before the first that differs. */
const AGREEING = 2;

function jsonNumber(value: number): JsonNumber {
  return Number.isFinite(value) ? value + 0 : (String(value) as JsonNumber);
}

/** The messages that matter: the wrong one, those before it on its stream, and one that it wrongly waits for. */
export function messageRows(run: SimulateRequest, failure: Failure, prediction: Prediction): MessageRow[] {
  const { index = 0, actual = [] } = failure;
  const streams = streamsOf(run);
  const before = index < WINDOW ? [...Array(index).keys()] : [index - 2 * streams, index - streams, waitedFor(failure)];
  const shown = [...new Set([...before, index])].filter((i): i is number => i !== undefined && i >= 0);
  return shown
    .sort((a, b) => a - b)
    .map((i) => {
      const sent = i * run.intervalMs;
      return {
        message: i,
        stream: i % streams,
        sent,
        lost: prediction.trace.retries[i],
        arrives: jsonNumber(sent + prediction.unblocked[i]),
        delivered: jsonNumber(sent + prediction.delays[i]),
        delay: jsonNumber(prediction.delays[i]),
        actual: jsonNumber(actual[i]),
        wrong: i === index,
      };
    });
}

/** `more` has the fields that the witness itself does not give. */
export function toFinding({ origin, failure, part, isByLaw }: Witness, more: Partial<Finding> = {}): Finding {
  const { index = 0, expected = [], actual = [] } = failure;
  const offset = index < WINDOW ? 0 : index - AGREEING;
  const window = (values: ArrayLike<number>): JsonNumber[] =>
    Array.prototype.slice.call(values, offset, offset + WINDOW).map(jsonNumber);
  const law = isByLaw && origin.testCase.kind === "law" ? origin.testCase.law : "";
  const isOneRun = failure.requests.length === 1 && deciding(failure).name === "simulate";
  return {
    check: origin.check,
    checks: [origin.check],
    verdict: failure.verdict,
    part: part?.id ?? null,
    cause: failure.cause ?? null,
    // The judge takes every wrong delay for one of arrival, since it does not look for the part.
    stage: part && failure.stage === "arrival" ? part.stage : failure.stage,
    message: failure.message,
    requests: failure.requests.map(formatRequest),
    offset,
    expected: window(expected),
    actual: window(actual),
    messages: [],
    nearest: null,
    ...(isOneRun && Object.hasOwn(CHANCE_LAWS, law) ? { law } : {}),
    ...(failure.output ? { output: failure.output } : {}),
    ...more,
  };
}
