// The options that describe a link, for `simulate` and `timeline`.
import { type Command, Option } from "commander";
import type { SimConfig } from "../model/config.ts";
import * as value from "./values.ts";

/** In the order that they are described. */
export const LINK = [
  {
    field: "lossRate",
    flag: "--loss <rate>",
    help: "chance that an attempt is lost: 5% or 0.05",
    parse: value.lossRate,
  },
  { field: "rttMs", flag: "--rtt <time>", help: "round trip: 60 or 60ms", parse: value.milliseconds },
  { field: "jitterMs", flag: "--jitter <time>", help: "most that jitter adds to a trip", parse: value.jitter },
  { field: "rtoFactor", flag: "--rto-factor <n>", help: "retransmission timeout, in round trips", parse: value.factor },
  {
    field: "intervalMs",
    flag: "--interval <time>",
    help: "time between messages: 33.3ms or 30Hz",
    parse: value.interval,
  },
] as const;

export const STREAMS = value.whole(1, 2 ** 31 - 1);

/** Adds an option whose value is found under `field`. Where it is not given, that is undefined. */
export function addOption<T>(
  command: Command,
  field: string,
  flag: string,
  help: string,
  parse: (text: string, earlier?: T) => T,
): void {
  const option = new Option(flag, help).argParser(parse);
  option.attributeName = () => field;
  command.addOption(option);
}

/** Without the noise of binary fractions. */
function brief(x: number): string {
  return String(Number(x.toPrecision(6)));
}

export function describeLink({ lossRate, rttMs, jitterMs, rtoFactor, intervalMs, count, seed }: SimConfig): string {
  return (
    `${brief(100 * lossRate)}% loss, RTT ${brief(rttMs)} ms, jitter ${brief(jitterMs)} ms, RTO factor ${brief(rtoFactor)}, ` +
    `${count} message${count === 1 ? "" : "s"} ${brief(intervalMs)} ms apart, seed ${seed}`
  );
}
