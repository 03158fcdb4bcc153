// Known mistakes in timeouts, jitter, delivery and the types that hold times. Each has one or more `Variant`s, which
// are the simulator with that mistake built in.
import { deliverInOrder } from "../../laws/delivery.ts";
import { streamsOf } from "../../laws/law.ts";
import { rtoOf } from "../../model/config.ts";
import type { SimulateRequest } from "../../port/request.ts";
import type { Variant } from "../judge/variant.ts";
import { type ModelCause, modelCause } from "./cause.ts";

/** Returns a variant that applies `change` to these fields of the request before it runs. */
const mapFields = (fields: (keyof SimulateRequest)[], change: (x: number) => number): Variant => ({
  input: (run) => ({ ...run, ...Object.fromEntries(fields.map((field) => [field, change(Number(run[field]))])) }),
});

/** Returns a variant that puts the first `size` messages on one stream, the next `size` on another, and so on. */
const assignInBlocks = (size: (count: number, streams: number) => number): Variant => ({
  deliver: (unblocked, run) => {
    const delays = unblocked.slice();
    const step = Math.max(size(run.count, streamsOf(run)), 1);
    for (let at = 0; at < run.count; at += step)
      delays.set(deliverInOrder(unblocked.subarray(at, at + step), { ...run, streams: 1 }), at);
    return delays;
  },
});

/** Each message waits only for the arrival of the one before it on its stream, and not for its delivery. */
const deliverAfterLastArrival: Variant["deliver"] = (unblocked, run) => {
  const streams = streamsOf(run);
  return unblocked.map((own, i) => Math.max(own, (unblocked[i - streams] ?? -Infinity) - streams * run.intervalMs));
};

const TIME_FIELDS: (keyof SimulateRequest)[] = ["rttMs", "jitterMs", "intervalMs"];

export const TIMING_CAUSES: readonly ModelCause[] = [
  modelCause(
    "backoff",
    "doubles the timeout after each loss. The reference waits the same rtoFactor × RTT every time.",
    { wait: (run, retries) => (2 ** retries - 1) * rtoOf(run) },
  ),
  modelCause(
    "timeout-formula",
    "has another timeout than rtoFactor × RTT. The reference multiplies the full round trip by the factor, and adds nothing.",
    { wait: (run, retries) => (retries * rtoOf(run)) / 2 },
    { wait: (run, retries) => retries * run.rttMs },
    { wait: (run, retries) => retries * (rtoOf(run) + run.rttMs / 2) },
    { wait: (run, retries) => retries * (rtoOf(run) + run.rttMs) },
  ),
  modelCause(
    "factor-ignored",
    "always waits two round trips. The reference uses rtoFactor wherever it is above 0.",
    mapFields(["rtoFactor"], () => 2),
  ),
  modelCause(
    "timeout-floor",
    "has a least timeout, as TCP does. The reference has none.",
    ...[1, 30, 100, 200, 1000].map((ms): Variant => ({ wait: (run, k) => k * Math.max(rtoOf(run), ms) })),
  ),
  modelCause("full-rtt", "charges a message the whole round trip. The reference charges RTT / 2.", {
    oneWay: (run) => run.rttMs,
  }),
  modelCause(
    "jitter-centred",
    "spreads jitter around 0. The reference adds draw × jitter, which is never negative.",
    { jitter: (limit, draw) => (draw - 0.5) * limit },
    { jitter: (limit, draw) => (2 * draw - 1) * limit },
  ),
  modelCause("delivery-time", "gives the time of delivery. The reference subtracts the time of sending.", {
    deliver: (unblocked, run) => deliverInOrder(unblocked, run).map((delay, i) => delay + i * run.intervalMs),
  }),
  modelCause(
    "no-blocking",
    "delivers each message as it arrives. The reference delivers at max(arrival, the stream's previous delivery).",
    { deliver: (unblocked) => unblocked },
  ),
  modelCause(
    "streams-ignored",
    "puts every message on one stream. The reference puts message i on stream i mod streams.",
    { deliver: (unblocked, run) => deliverInOrder(unblocked, { ...run, streams: 1 }) },
  ),
  modelCause(
    "streams-in-blocks",
    "gives each stream a block of consecutive messages. The reference deals them in turn: i mod streams.",
    assignInBlocks((count, streams) => Math.ceil(count / streams)),
    assignInBlocks((_, streams) => streams),
  ),
  modelCause(
    "blocks-on-arrival",
    "remembers a stream's last arrival. The reference remembers its last delivery, so that a wait passes down the line.",
    { deliver: deliverAfterLastArrival },
  ),
  modelCause(
    "blocks-on-delay",
    "compares a delay with the stream's last delay. The reference compares times of delivery.",
    { deliver: (unblocked, run) => deliverInOrder(unblocked, { ...run, intervalMs: 0 }) },
  ),
  modelCause(
    "whole-milliseconds",
    "cuts a time to a whole number. In the reference every time is a 64-bit float, RTT / 2 included.",
    mapFields(TIME_FIELDS, Math.trunc),
    ...TIME_FIELDS.map((field) => mapFields([field], Math.trunc)),
    { oneWay: (run) => Math.trunc(run.rttMs / 2) },
    { wait: (run, retries) => retries * Math.trunc(rtoOf(run)) },
  ),
];
