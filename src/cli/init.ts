// `holcheck init`: copies a starter port from `ports/<language>` into the user's folder, and prints how to check it.
import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, isAbsolute, join, resolve, sep } from "node:path";
import type { Command } from "commander";
import { SEED_TABLE } from "../model/seed-table.ts";
import { escapeControls } from "../port/text.ts";
import { tryWriting } from "../report/files.ts";
import { SHELL } from "../report/shell.ts";
import { UsageError } from "../usage-error.ts";
import { type Config, STARTERS } from "./starters.ts";
import type { Terminal } from "./terminal.ts";

const LANGUAGES = Object.keys(STARTERS).join(", ");
/** The import path in the Go starter that stands for the user's own simulator package, `kcp`. */
const KCP_PLACEHOLDER = "holport/kcp";
const SOURCE_FILE = /\.(m?ts|json|mjs|py|[ch]pp|rs|go|cs|csproj|java|lua|gd|in)$/;
const GO_NOTES =
  "On amd64 that build has strict arithmetic and can be `exact`. On arm64 Go fuses multiply-adds, which is `close`.\n" +
  "From Go 1.21, `go build -gcflags=all=-d=fmahash=qn` switches that off.\n\n" +
  "That check is against the book. If you have changed the simulator, record it instead: see docs/changed-go.md.";

/** Returns the import path of the `kcp` package in the Go module that contains `folder`, or undefined. */
function findKcp(folder: string): string | undefined {
  if (!existsSync(join(folder, "go.mod"))) return dirname(folder) === folder ? undefined : findKcp(dirname(folder));
  const module = /^module\s+"?([\w./~-]+)/m.exec(readFileSync(join(folder, "go.mod"), "utf8"))?.[1];
  const path = ["internal/kcp", "pkg/kcp", "kcp"].find((candidate) => existsSync(join(folder, candidate)));
  return module && path && `${module}/${path}`;
}

/**
 * Expands a `.in` template: the line with `$ENTRY$`, or with `$HIGH$` and `$LOW$` (the entry's 32-bit halves), is
 * repeated for each entry of the table that seeds Go's generator.
 */
function withSeedTable(text: string): string {
  const lineFor = (line: string, entry: bigint): string =>
    line
      .replace("$ENTRY$", `${entry}`)
      .replace("$HIGH$", `${BigInt.asUintN(32, entry >> 32n)}`)
      .replace("$LOW$", `${BigInt.asUintN(32, entry)}`);
  return text.replace(/.*\$(ENTRY|HIGH)\$.*\r?\n/, (line) => SEED_TABLE.map((entry) => lineFor(line, entry)).join(""));
}

function readStarter(language: string, kcp: string): Map<string, string> {
  const source = new URL(`../../ports/${language}/`, import.meta.url);
  const names = readdirSync(source).filter((name) => SOURCE_FILE.test(name));
  const readStarterFile = (name: string): [string, string] => {
    const text = readFileSync(new URL(name, source), "utf8").replace(KCP_PLACEHOLDER, kcp);
    return name.endsWith(".in") ? [basename(name, ".in"), withSeedTable(text)] : [name, text];
  };
  return new Map(names.map(readStarterFile));
}

/**
 * Finds config files that the user already has. Returns each as the starter's `config` and the user's file name, `own`.
 */
function findUserConfigs(directory: string, configs: readonly Config[]): { config: Config; own: string }[] {
  const present = existsSync(directory) ? readdirSync(directory) : [];
  return configs.flatMap((config) => {
    // If both vite.config and vitest.config exist, vitest reads vitest.config, which sorts last.
    const own = present.toSorted().findLast((name) => config.pattern.test(name));
    return own ? [{ config, own }] : [];
  });
}

function writeStarter(given: string, directory: string, { stdout, holcheck, tarball }: Terminal): void {
  const name = given.toLowerCase();
  const language = Object.keys(STARTERS).find((one) => one === name || STARTERS[one].aliases.includes(name));
  if (!language) {
    const hint = `Choose one of ${LANGUAGES}; docs/porting.md covers other languages.`;
    throw new UsageError(`there is no starter for "${given}". ${hint}`);
  }
  const { existingPortHint, toolchains, configs = [] } = STARTERS[language];
  const kcp = language === "go" ? findKcp(resolve(directory)) : undefined;
  const files = readStarter(language, kcp ?? KCP_PLACEHOLDER);
  const userConfigs = tryWriting(directory, () => findUserConfigs(directory, configs));
  for (const { config } of userConfigs) files.delete(config.name);

  const exists = (file: string) => lstatSync(join(directory, file), { throwIfNoEntry: false });
  const clashes = tryWriting(directory, () => [...files.keys()].filter(exists));
  if (clashes.length > 0)
    throw new UsageError(`${directory} already has ${clashes.join(", ")}. Nothing was written; choose another folder.`);
  tryWriting(directory, () => {
    mkdirSync(directory, { recursive: true });
    for (const [name, text] of files) writeFileSync(join(directory, name), text, { flag: "wx" });
  });

  const pathTo = (file: string): string => {
    const path = join(directory, file);
    return SHELL.quote(isAbsolute(path) || path === "." ? path : `.${sep}${path}`);
  };
  const commands = toolchains.flatMap(({ heading, commands }) => [
    "",
    heading,
    ...commands({ pathTo, holcheck, tarball }).map((command) => `  ${command}`),
  ]);
  const imports = kcp
    ? `It imports ${kcp}.`
    : `First change the import "${KCP_PLACEHOLDER}" to your kcp package. The folder must be inside your module.`;
  const lines = [
    `Wrote ${[...files.keys()].join(", ")} to ${directory === "." ? "this folder" : directory}.`,
    existingPortHint ? `If you have a port already, ${existingPortHint}.` : imports,
    ...userConfigs.flatMap(({ config, own }) => [
      "",
      `Your ${own} was left as it is. ${config.needs}`,
      ...config.lines.map((line) => `    ${line}`),
    ]),
    ...commands,
    ...(existingPortHint ? [] : ["", GO_NOTES]),
  ];
  stdout.write(`${escapeControls(lines.join("\n"))}\n`);
}

export function addInit(program: Command, terminal: Terminal): void {
  program
    .command("init")
    .description("write a starter port that passes")
    .argument("<language>", LANGUAGES)
    .argument("<directory>", "where to write it; no file is ever overwritten")
    .action((language: string, directory: string) => writeStarter(language, directory, terminal));
}
