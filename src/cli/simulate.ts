import { type Command, Option } from "commander";
import { BOOK, type SimConfig } from "../model/config.ts";
import { simulate } from "../model/simulate.ts";
import { percentile, summarize } from "../model/statistics.ts";
import { validateRun } from "../model/validate.ts";
import { openOutput } from "../report/files.ts";
import type { Panel } from "../report/plot.ts";
import { columns } from "../report/table.ts";
import { UsageError } from "../usage-error.ts";
import { describeLink, LINK_FIELDS, LINK_OPTIONS, type LinkField, STREAMS, withFieldNames } from "./link.ts";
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
const MOST_ROWS = 10_000;
const MOST_PANELS = 24;

const records = (groups: Group[]): Record<string, string | number>[] =>
  groups.flatMap(({ config, rows }) => rows.map((row) => ({ ...config, seed: String(config.seed), ...row })));

function table({ config, rows }: Group): string {
  const cells = rows.map(({ streams, ...delays }) => [
    String(streams),
    ...Object.values(delays).map((delay) => delay.toFixed(1)),
  ]);
  return [describeLink(config), ...columns([["streams", "P50", "P90", "P99", "max", "mean"], ...cells])].join("\n");
}

const FORMATS = {
  text: (groups: Group[]): string => `${groups.map(table).join("\n\n")}\n\nDelays are in milliseconds.`,
  json: (groups: Group[]): string => JSON.stringify(records(groups), null, 2),
  // Every cell is a number, so none needs quoting.
  csv: (groups: Group[]): string => [Object.keys(records(groups)[0]), ...records(groups).map(Object.values)].join("\n"),
};

/** Every combination of the values given. */
function configsFor(flags: Flags, streams: number[]): SimConfig[] {
  const lists = { ...flags, lossRate: flags.lossRate ?? BOOK_LOSSES };
  let configs: SimConfig[] = [{ ...BOOK, count: flags.count ?? BOOK.count }];
  for (const field of ["seed", ...LINK_FIELDS] as const) {
    const values: (number | bigint)[] = lists[field] ?? [BOOK[field]];
    if (configs.length * values.length * streams.length > MOST_ROWS)
      throw new UsageError(`the lists make more than ${MOST_ROWS} rows. Shorten one.`);
    configs = configs.flatMap((config) => values.map((one) => ({ ...config, [field]: one })));
  }
  for (const config of configs) validateRun(config, 1);
  return configs;
}

async function run(flags: Flags, { stdout }: Terminal): Promise<void> {
  const streamCounts = [...new Set(flags.streams ?? [1, 4, 16, flags.count ?? BOOK.count])];
  const configs = configsFor(flags, streamCounts);
  const plot = flags.plot === undefined ? undefined : await import("../report/plot.ts");
  if (plot && !/\.svg$/i.test(flags.plot ?? ""))
    throw new UsageError(`--plot draws SVG. Did you mean ${flags.plot?.replace(/\.\w*$/, "") || "delays"}.svg?`);
  if (plot && (configs.length > MOST_PANELS || streamCounts.length > plot.MOST_CURVES)) {
    throw new UsageError(
      `--plot has room for ${MOST_PANELS} links and ${plot.MOST_CURVES} stream counts. Shorten a list.`,
    );
  }
  const output = flags.plot ? openOutput("--plot", flags.plot) : undefined;

  const panels: Panel[] = configs.map((config) => ({ title: describeLink(config), curves: [] }));
  const groups = configs.map((config, i) => ({
    config,
    rows: streamCounts.map((streams) => {
      const delays = simulate(config, streams);
      const { p50, p99, max, mean } = summarize(delays);
      if (plot) panels[i].curves.push(plot.curveOf(streams, delays));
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
    const usual = field === "lossRate" ? "5%,20%" : BOOK[field];
    command.option(flag, `${help} (default: ${usual})`, value.list(parse));
  }
  command
    .option("--streams <n>", "ordered streams (default: 1,4,16 and one for each message)", value.list(STREAMS, false))
    .option("--seed <n>", `the generator's seed (default: ${BOOK.seed})`, value.list(value.seed, false))
    .option("--count <n>", `messages (default: ${BOOK.count})`, value.whole(1, 1e8))
    .addOption(new Option("--format <format>", "for stdout").choices(Object.keys(FORMATS)).default("text"))
    .option("--plot <file.svg>", "also draw the delay distributions")
    .addHelpText("after", "\nAll but --count take lists: --loss 1%,5% --streams 1,4,16")
    .action((flags) => run(withFieldNames(flags) as Flags, terminal));
}
