// Builds the table that a finding shows for a failing run: a row for each of the few messages that matter.
import { streamsOf } from "../../laws/law.ts";
import { jsonNumber } from "../../port/named.ts";
import type { SimulateRequest } from "../../port/request.ts";
import { failingRequest, ignorePortError, type Mismatch } from "../judge/failure.ts";
import { predict } from "../judge/predict.ts";
import type { Prediction } from "../judge/prediction.ts";
import type { MessageRow } from "../report.ts";
import { contextFor } from "./model.ts";
import type { Prober } from "./prober.ts";
import { findBlocker, isNear } from "./symptoms.ts";
import type { Witness } from "./witness.ts";

export interface RunTable {
  readonly rows: MessageRow[];
  /** For a fault in the delivery: says which message the wrong one waits for, or fails to wait for. */
  readonly sentence?: string;
}

/** If the wrong message is among the first this many, the table shows every message up to it. */
const MAX_FULL_ROWS = 6;

/**
 * Returns the indices of the rows. For a wrong message late in the run, these are that message, the two before it on
 * its stream, and the message that it is delivered together with, if any.
 */
function messagesToShow(run: SimulateRequest, failure: Mismatch): number[] {
  const { index } = failure;
  if (index < MAX_FULL_ROWS) return [...Array(index + 1).keys()];
  const all = new Set([index - 2 * streamsOf(run), index - streamsOf(run), findBlocker(failure) ?? index, index]);
  return [...all].filter((message) => message >= 0).sort((a, b) => a - b);
}

function makeRow(message: number, run: SimulateRequest, failure: Mismatch, prediction: Prediction): MessageRow {
  const { index, actual } = failure;
  const sent = message * run.intervalMs;
  return {
    message,
    stream: message % streamsOf(run),
    sent,
    lost: prediction.trace.retries[message],
    arrives: jsonNumber(sent + prediction.unblocked[message]),
    delivered: jsonNumber(sent + prediction.delays[message]),
    delay: jsonNumber(prediction.delays[message]),
    actual: jsonNumber(actual[message]),
    wrong: message === index,
  };
}

function describeWait(run: SimulateRequest, failure: Mismatch, { unblocked }: Prediction): string | undefined {
  const { index, actual } = failure;
  const streams = streamsOf(run);
  if (index >= streams && isNear(actual[index], unblocked[index])) {
    return `Message ${index} does not wait for message ${index - streams}, the one before it on its stream.`;
  }
  const other = findBlocker(failure);
  if (other === undefined || (index - other) % streams === 0) return undefined;
  return `Message ${index} is delivered together with message ${other}, which is on another stream.`;
}

/** Returns the table. It has no rows unless the failure is a run whose delays differ from predicted ones. */
export async function makeRunTable(prober: Prober, { failure, model, part }: Witness): Promise<RunTable> {
  const run = failingRequest(failure);
  if (run.name !== "simulate" || failure.kind !== "mismatch" || !failure.source) return { rows: [] };
  const { index, expected, source, verdict } = failure;
  const prediction = await ignorePortError(predict(prober.askCached, run, source, contextFor(model)));
  // A prediction may be inferred from a second run, so a port that keeps state may get another prediction now than when
  // it failed. If so, show no table, since the table would contradict the failure.
  const isSame = prediction && Math.abs(prediction.delays[index] - expected[index]) <= prediction.bound(index);
  if (!isSame) return { rows: [] };
  return {
    rows: messagesToShow(run, failure).map((message) => makeRow(message, run, failure, prediction)),
    sentence: part === "delivery" && verdict === "wrong" ? describeWait(run, failure, prediction) : undefined,
  };
}
