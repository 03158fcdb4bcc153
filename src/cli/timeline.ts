// `holcheck timeline`: draws a short run as text, with one line (a lane) for each message.
import type { Command } from "commander";
import { BOOK, rtoOf, type SimConfig } from "../model/config.ts";
import { goDraws } from "../model/draws.ts";
import { simulate } from "../model/simulate.ts";
import { traceOn } from "../model/trace.ts";
import { alignColumns } from "../report/table.ts";
import { describeLink, LINK_FIELDS, LINK_OPTIONS, parseStreams, withFieldNames } from "./link.ts";
import type { Terminal } from "./terminal.ts";
import * as value from "./values.ts";

/** The defaults, which reproduce the book's figure. Seed 4 is the first that loses only the second message, once. */
const DEFAULTS = { ...BOOK, seed: 4, lossRate: 0.2, jitterMs: 0, count: 5, streams: 1 };
const MAX_COUNT = 200;
const LANE_WIDTH = 64;

interface Journey {
  readonly name: string;
  readonly stream: number;
  readonly sent: number;
  readonly lost: number;
  readonly arrived: number;
  readonly delivered: number;
}

function traceJourneys(config: SimConfig, streams: number): Journey[] {
  const delays = simulate(config, streams);
  const unblocked = simulate(config, config.count);
  const { retries } = traceOn(() => goDraws(config.seed), config);
  return Array.from(delays, (delay, i) => {
    const sent = i * config.intervalMs;
    return {
      name: `p${i + 1}`,
      stream: (i % streams) + 1,
      sent,
      lost: retries[i],
      arrived: sent + unblocked[i],
      delivered: sent + delay,
    };
  });
}

function drawLane({ sent, lost, arrived, delivered }: Journey, rto: number, end: number): string {
  const lane: string[] = Array(LANE_WIDTH + 1).fill(" ");
  // Simultaneous deliveries may differ in their last bit. Round that away, so that they land in the same column.
  const column = (time: number): number => Math.round(Number(((LANE_WIDTH * time) / end).toFixed(6)));
  const resent = sent + lost * rto;
  lane.fill(".", column(sent), column(resent));
  for (let k = 0; k < lost; k += Math.ceil(lost / LANE_WIDTH)) lane[column(sent + k * rto)] = "x";
  lane.fill("-", column(resent), column(arrived)).fill("=", column(arrived), column(delivered));
  lane[column(resent)] = "S";
  lane[column(arrived)] = "A";
  lane[column(delivered)] = "D";
  return lane.join("").trimEnd();
}

/** Returns a sentence for each message that blocks others. */
function describeBlocking(journeys: Journey[]): string[] {
  const isHeld = ({ arrived, delivered }: Journey): boolean => delivered > arrived;
  return journeys.flatMap((head, i) => {
    const behind = journeys.slice(i + 1).filter(({ stream }) => stream === head.stream);
    const free = behind.findIndex((journey) => !isHeld(journey));
    const held = behind.slice(0, free < 0 ? undefined : free).map(({ name }) => name);
    if (isHeld(head) || held.length === 0) return [];
    const fate = head.lost === 0 ? "is slow" : head.lost === 1 ? "is lost" : `is lost ${head.lost} times`;
    const wait = held.length === 1 ? "arrives and waits; both" : `arrive and wait; all ${held.length + 1}`;
    return `${head.name} ${fate}. ${held.join(", ")} ${wait} are delivered together at ${head.delivered.toFixed(1)} ms.`;
  });
}

function drawTimeline({ streams, ...config }: SimConfig & { streams: number }): string {
  const journeys = traceJourneys(config, streams);
  const end = Math.max(...journeys.map(({ delivered }) => delivered));
  const width = String(config.count).length + 3;
  const rows = journeys.map(({ name, stream, sent, lost, arrived, delivered }) => [
    name,
    String(stream),
    sent.toFixed(1),
    String(lost),
    ...[arrived, delivered - arrived, delivered, delivered - sent].map((time) => time.toFixed(1)),
  ]);
  const sentences = describeBlocking(journeys);
  return [
    `${describeLink(config)}, ${streams} stream${streams === 1 ? "" : "s"}`,
    "",
    `${" ".repeat(width)}0${`${end.toFixed(1)} ms`.padStart(LANE_WIDTH)}`,
    ...journeys.map((journey) => journey.name.padEnd(width) + drawLane(journey, rtoOf(config), end || 1)),
    "",
    "x lost   . timeout   S sent   - in flight   A arrived   = held   D delivered",
    "",
    ...alignColumns([["message", "stream", "sent", "lost", "arrived", "held", "delivered", "delay"], ...rows]),
    "",
    ...(sentences.length > 0 ? sentences : ["No message waits for another."]),
  ].join("\n");
}

export function addTimeline(program: Command, { stdout }: Terminal): void {
  const command = program
    .command("timeline")
    .description("draw a short run message by message; with no options, the book's figure");
  for (const field of LINK_FIELDS) {
    const { flag, help, parse } = LINK_OPTIONS[field];
    command.option(flag, `${help} (default: ${DEFAULTS[field]})`, parse);
  }
  command
    .option("--streams <n>", `ordered streams (default: ${DEFAULTS.streams})`, parseStreams)
    .option("--seed <n>", `the generator's seed (default: ${DEFAULTS.seed})`, value.seed)
    .option("--count <n>", `messages, up to ${MAX_COUNT} (default: ${DEFAULTS.count})`, value.integerIn(1, MAX_COUNT))
    .action((flags) => void stdout.write(`${drawTimeline({ ...DEFAULTS, ...withFieldNames(flags) })}\n`));
}
