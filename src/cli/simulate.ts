// `holcheck simulate`: prints a table of delay percentiles for each combination of link settings, and can plot them.
import { type Command, Option } from "commander";
import { BOOK, type SimConfig } from "../model/config.ts";
import { simulate } from "../model/simulate.ts";
import { percentile, summarize } from "../model/statistics.ts";
import { validateRun } from "../model/validate.ts";
import { openOutput } from "../report/files.ts";
import type { Panel } from "../report/plot.ts";
import { alignColumns } from "../report/table.ts";
import { UsageError } from "../usage-error.ts";
import { describeLink, LINK_FIELDS, LINK_OPTIONS, type LinkField, parseStreams, withFieldNames } from "./link.ts";
import type { Terminal } from "./terminal.ts";
import * as value from "./values.ts";

type Flags = Partial<Record<LinkField | "streams", number[]>> & {
  seed?: bigint[];
  count?: number;
  format: keyof typeof FORMATS;
  plot?: string;
};

interface Group {
  readonly config: SimConfig;
  readonly rows: { streams: number; p50: number; p90: number; p99: number; max: number; mean: number }[];
}

const BOOK_LOSSES = [0.05, 0.2];
const MAX_ROWS = 10_000;
const MAX_PANELS = 24;

const toRecords = (groups: Group[]): Record<string, string | number>[] =>
  groups.flatMap(({ config, rows }) => rows.map((row) => ({ ...config, seed: String(config.seed), ...row })));

function formatTable({ config, rows }: Group): string {
  const body = rows.map(({ streams, ...delays }) => [`${streams}`, ...Object.values(delays).map((x) => x.toFixed(1))]);
  return [describeLink(config), ...alignColumns([["streams", "P50", "P90", "P99", "max", "mean"], ...body])].join("\n");
}

const FORMATS: Record<string, (groups: Group[]) => string> = {
  text: (groups) => `${groups.map(formatTable).join("\n\n")}\n\nDelays are in milliseconds.`,
  json: (groups) => JSON.stringify(toRecords(groups), null, 2),
  // Every cell is a number, so none needs quoting.
  csv: (groups) => [Object.keys(toRecords(groups)[0]), ...toRecords(groups).map(Object.values)].join("\n"),
};

/** Returns a config for every combination of the listed values. */
function expandConfigs(flags: Flags, streams: number[]): SimConfig[] {
  const lists = { ...flags, lossRate: flags.lossRate ?? BOOK_LOSSES };
  let configs: SimConfig[] = [{ ...BOOK, count: flags.count ?? BOOK.count }];
  for (const field of ["seed", ...LINK_FIELDS] as const) {
    const values: (number | bigint)[] = lists[field] ?? [BOOK[field]];
    if (configs.length * values.length * streams.length > MAX_ROWS)
      throw new UsageError(`the lists make more than ${MAX_ROWS} rows. Shorten one.`);
    configs = configs.flatMap((config) => values.map((one) => ({ ...config, [field]: one })));
  }
  for (const config of configs) validateRun(config, 1);
  return configs;
}

async function runSimulate(flags: Flags, { stdout }: Terminal): Promise<void> {
  const streamCounts = [...new Set(flags.streams ?? [1, 4, 16, flags.count ?? BOOK.count])];
  const configs = expandConfigs(flags, streamCounts);
  const plot = flags.plot === undefined ? undefined : await import("../report/plot.ts");
  if (plot && !/\.svg$/i.test(flags.plot ?? ""))
    throw new UsageError(`--plot draws SVG. Did you mean ${flags.plot?.replace(/\.\w*$/, "") || "delays"}.svg?`);
  if (plot && (configs.length > MAX_PANELS || streamCounts.length > plot.MAX_CURVES)) {
    const limits = `${MAX_PANELS} links and ${plot.MAX_CURVES} stream counts`;
    throw new UsageError(`--plot has room for ${limits}. Shorten a list.`);
  }
  const output = flags.plot ? openOutput("--plot", flags.plot) : undefined;

  const panels: Panel[] = configs.map((config) => ({ title: describeLink(config), curves: [] }));
  const groups = configs.map((config, i) => ({
    config,
    rows: streamCounts.map((streams) => {
      const delays = simulate(config, streams);
      const { p50, p99, max, mean } = summarize(delays);
      if (plot) panels[i].curves.push(plot.toCurve(streams, delays));
      return { streams, p50, p90: percentile(delays, 90), p99, max, mean };
    }),
  }));
  if (plot) output?.write(plot.toSvg(panels));
  stdout.write(`${FORMATS[flags.format](groups)}\n`);
}

export function addSimulate(program: Command, terminal: Terminal): void {
  const command = program.command("simulate").description("print the latency table; with no options, the book's");
  for (const field of LINK_FIELDS) {
    const { flag, help, parse } = LINK_OPTIONS[field];
    const byDefault = field === "lossRate" ? "5%,20%" : BOOK[field];
    command.option(flag, `${help} (default: ${byDefault})`, value.listOf(parse));
  }
  const streamList = value.listOf(parseStreams, false);
  command
    .option("--streams <n>", "ordered streams (default: 1,4,16 and one for each message)", streamList)
    .option("--seed <n>", `the generator's seed (default: ${BOOK.seed})`, value.listOf(value.seed, false))
    .option("--count <n>", `messages (default: ${BOOK.count})`, value.integerIn(1, 1e8))
    .addOption(new Option("--format <format>", "for stdout").choices(Object.keys(FORMATS)).default("text"))
    .option("--plot <file.svg>", "also draw the delay distributions")
    .addHelpText("after", "\nAll but --count take lists: --loss 1%,5% --streams 1,4,16")
    .action((flags) => runSimulate(withFieldNames(flags) as Flags, terminal));
}
