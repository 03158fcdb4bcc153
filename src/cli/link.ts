// The options that describe the network link, shared by `holcheck simulate` and `holcheck timeline`.
import { Option, type OptionValues } from "commander";
import type { SimConfig } from "../model/config.ts";
import * as value from "./values.ts";

/** The option for each `SimConfig` field of the link, in the order of the help text. */
export const LINK_OPTIONS = {
  lossRate: { flag: "--loss <rate>", help: "chance that an attempt is lost: 5% or 0.05", parse: value.lossRate },
  rttMs: { flag: "--rtt <time>", help: "round trip: 60 or 60ms", parse: value.milliseconds },
  jitterMs: { flag: "--jitter <time>", help: "most that jitter adds to a trip", parse: value.jitter },
  rtoFactor: { flag: "--rto-factor <n>", help: "retransmission timeout, in round trips", parse: value.factor },
  intervalMs: { flag: "--interval <time>", help: "time between messages: 33.3ms or 30Hz", parse: value.interval },
};
export type LinkField = keyof typeof LINK_OPTIONS;
export const LINK_FIELDS = Object.keys(LINK_OPTIONS) as LinkField[];

export const parseStreams = value.integerIn(1, 2 ** 31 - 1);

/** Commander stores `--loss` under the key `loss`. Returns the flags with such keys renamed, here to `lossRate`. */
export function withFieldNames(flags: OptionValues): OptionValues {
  const fields = new Map(LINK_FIELDS.map((field) => [new Option(LINK_OPTIONS[field].flag).attributeName(), field]));
  return Object.fromEntries(Object.entries(flags).map(([key, given]) => [fields.get(key) ?? key, given]));
}

/** Formats to 6 significant digits, so that 7.000000000000001 prints as 7. */
function shorten(x: number): string {
  return String(Number(x.toPrecision(6)));
}

export function describeLink({ lossRate, rttMs, jitterMs, rtoFactor, intervalMs, count, seed }: SimConfig): string {
  return (
    `${shorten(100 * lossRate)}% loss, RTT ${shorten(rttMs)} ms, jitter ${shorten(jitterMs)} ms, RTO factor ${shorten(rtoFactor)}, ` +
    `${count} message${count === 1 ? "" : "s"} ${shorten(intervalMs)} ms apart, seed ${seed}`
  );
}
