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
const PLACEHOLDER = "holport/kcp";
const SOURCE_FILE = /\.(m?ts|json|mjs|py|[ch]pp|rs|go|cs|csproj|java|lua|gd|in)$/;
const ABOUT_GO =
  "On amd64 that build has strict arithmetic and can be `exact`. On arm64 Go fuses multiply-adds, which is `close`.\n" +
  "From Go 1.21, `go build -gcflags=all=-d=fmahash=qn` switches that off. Or wrap each product in float64(...).\n\n" +
  "That check is against the book. If you have changed the simulator, record it instead: see docs/changed-go.md.";

/** The import path of the `kcp` package in the Go module around a folder. */
function findKcp(folder: string): string | undefined {
  if (!existsSync(join(folder, "go.mod"))) return dirname(folder) === folder ? undefined : findKcp(dirname(folder));
  const module = /^module\s+"?([\w./~-]+)/m.exec(readFileSync(join(folder, "go.mod"), "utf8"))?.[1];
  const path = ["internal/kcp", "pkg/kcp", "kcp"].find((candidate) => existsSync(join(folder, candidate)));
  return module && path && `${module}/${path}`;
}

/** In a starter's `.in` file, one line stands for an entry of the seeding table. It is written once for each. */
function withSeedTable(text: string): string {
  const lineFor = (line: string, entry: bigint): string =>
    line
      .replace("$ENTRY$", `${entry}`)
      .replace("$HIGH$", `${BigInt.asUintN(32, entry >> 32n)}`)
      .replace("$LOW$", `${BigInt.asUintN(32, entry)}`);
  return text.replace(/.*\$(ENTRY|HIGH)\$.*\r?\n/, (line) => SEED_TABLE.map((entry) => lineFor(line, entry)).join(""));
}

function filesOf(language: string, kcp: string): Map<string, string> {
  const source = new URL(`../../ports/${language}/`, import.meta.url);
  const names = readdirSync(source).filter((name) => SOURCE_FILE.test(name));
  const readStarterFile = (name: string): [string, string] => {
    const text = readFileSync(new URL(name, source), "utf8").replace(PLACEHOLDER, kcp);
    return name.endsWith(".in") ? [basename(name, ".in"), withSeedTable(text)] : [name, text];
  };
  return new Map(names.map(readStarterFile));
}

/** The configs that a folder has its own version of, each with the name of that file. */
function configsIn(directory: string, configs: readonly Config[]): { config: Config; own: string }[] {
  const present = existsSync(directory) ? readdirSync(directory) : [];
  return configs.flatMap((config) => {
    // Of vite.config and vitest.config, the last in order is the one that vitest reads.
    const own = present.toSorted().findLast((name) => config.pattern.test(name));
    return own ? [{ config, own }] : [];
  });
}

function init(given: string, directory: string, { stdout, holcheck, tarball }: Terminal): void {
  const language = Object.keys(STARTERS).find((name) =>
    [name, ...STARTERS[name].aliases].includes(given.toLowerCase()),
  );
  if (!language)
    throw new UsageError(
      `there is no starter for "${given}". Choose one of ${LANGUAGES}; docs/porting.md covers other languages.`,
    );
  const { ownPort, toolchains, configs = [] } = STARTERS[language];
  const kcp = language === "go" ? findKcp(resolve(directory)) : undefined;
  const files = filesOf(language, kcp ?? PLACEHOLDER);
  const kept = tryWriting(directory, () => configsIn(directory, configs));
  for (const { config } of kept) files.delete(config.name);

  const taken = tryWriting(directory, () =>
    [...files.keys()].filter((name) => lstatSync(join(directory, name), { throwIfNoEntry: false })),
  );
  if (taken.length > 0)
    throw new UsageError(`${directory} already has ${taken.join(", ")}. Nothing was written; choose another folder.`);
  tryWriting(directory, () => {
    mkdirSync(directory, { recursive: true });
    for (const [name, text] of files) writeFileSync(join(directory, name), text, { flag: "wx" });
  });

  const at = (file: string): string => {
    const path = join(directory, file);
    return SHELL.quote(isAbsolute(path) || path === "." ? path : `.${sep}${path}`);
  };
  const commands = toolchains.flatMap(({ heading, commands }) => [
    "",
    heading,
    ...commands({ at, shell: SHELL, holcheck, tarball }).map((command) => `  ${command}`),
  ]);
  const imports = kcp
    ? `It imports ${kcp}.`
    : `First change the import "${PLACEHOLDER}" to your kcp package. The folder must be inside your module.`;
  const lines = [
    `Wrote ${[...files.keys()].join(", ")} to ${directory === "." ? "this folder" : directory}.`,
    ownPort ? `If you have a port already, ${ownPort}.` : imports,
    ...kept.flatMap(({ config, own }) => [
      "",
      `Your ${own} was left as it is. ${config.needs}`,
      ...config.lines.map((line) => `    ${line}`),
    ]),
    ...commands,
    ...(ownPort ? [] : ["", ABOUT_GO]),
  ];
  stdout.write(`${escapeControls(lines.join("\n"))}\n`);
}

export function addInit(program: Command, terminal: Terminal): void {
  program
    .command("init")
    .description("write a starter port that passes")
    .argument("<language>", LANGUAGES)
    .argument("<directory>", "where to write it; no file is ever overwritten")
    .action((language: string, directory: string) => init(language, directory, terminal));
}
