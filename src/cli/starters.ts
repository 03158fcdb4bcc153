// The starter ports in ports/. A new language is a folder there and an entry here.
import type { Shell } from "../report/shell.ts";

/** Gives the quoted path of a file in the starter's folder. */
type At = (file: string) => string;

/** What a starter's commands are made from. */
export interface Setting {
  readonly at: At;
  readonly shell: Shell;
  /** How the user calls holcheck. */
  readonly holcheck: string;
  /** What to give npm to install holcheck. Missing where it is installed already. */
  readonly tarball?: string;
}

/** One way to build a starter and to check it. */
interface Toolchain {
  readonly heading: string;
  readonly commands: (setting: Setting) => string[];
}

/** A file of settings, which a project may have already. */
export interface Config {
  readonly name: string;
  /** The names that the project's own may have. */
  readonly pattern: RegExp;
  /** What the project's own needs, and the lines to add to it. */
  readonly needs: string;
  readonly lines: readonly string[];
}

export interface Starter {
  readonly aliases: readonly string[];
  /** What to do with a port that one has already. */
  readonly ownPort?: string;
  /** The seeding table's file: its name, what stands around the entries, and how each is written. */
  readonly table?: { name: string; open: string; entry?: (value: bigint) => string; close: string };
  readonly configs?: readonly Config[];
  readonly toolchains: readonly Toolchain[];
}

type Words = (at: At, shell: Shell) => string;

/** `check` is what follows `holcheck check`. */
function toolchains(...all: { name?: string; build?: Words; check: Words }[]): Toolchain[] {
  return all.map(({ name, build, check }) => ({
    heading: `${build ? "Build and check it" : "Check it"}${name ? ` with ${name}` : ""}:`,
    commands: ({ at, shell, holcheck }) => [
      ...(build ? [build(at, shell)] : []),
      `${holcheck} check ${check(at, shell)}`,
    ],
  }));
}

const inPlaceOf = (model: string): string => `keep the adapter and put your model in place of ${model}`;

const NOTE = "The table that Go's math/rand mixes into a seed. Written by holcheck.";

const program = (at: At, shell: Shell): string => at(`port${shell.programSuffix}`);
const runProgram = (at: At, shell: Shell): string => `-- ${program(at, shell)}`;
const sources = (at: At, extension: string): string =>
  ["Adapter", "Model", "GoRandom", "SeedTable"].map((name) => at(`${name}.${extension}`)).join(" ");

export const STARTERS: Record<string, Starter> = {
  typescript: {
    aliases: ["ts"],
    ownPort: "import it in model.test.ts; docs/typescript.md shows how to fit other names and classes",
    table: {
      name: "seed-table.ts",
      open: `// ${NOTE}\nexport const SEED_TABLE: readonly bigint[] = [`,
      entry: (value) => `${value}n`,
      close: "];",
    },
    configs: [
      {
        name: "tsconfig.json",
        pattern: /^tsconfig\.json$/,
        needs: "Its compilerOptions need a target of ES2020 or later, and nodenext or bundler resolution:",
        lines: ['"target": "ES2022",', '"module": "Preserve",', '"moduleResolution": "bundler",'],
      },
      {
        name: "vitest.config.mts",
        // vitest reads a vite config too, but only where there is none of its own.
        pattern: /^vite(st)?\.config\.[cm]?[jt]s$/,
        needs: "For coverage, add this under `test`, and see that any `include` there matches model.test.ts:",
        lines: ['coverage: { enabled: true, provider: "v8", include: ["model.ts"], reportOnFailure: true },'],
      },
    ],
    toolchains: [
      {
        heading: "Install what it needs, and check it:",
        commands: ({ at, shell, tarball }) => [
          `npm install --save-dev ${tarball ? `${shell.quote(tarball)} ` : ""}vitest@4 @vitest/coverage-v8@4 typescript`,
          at("") === shell.quote(".") ? "npx vitest run" : `npx vitest run --root ${at("")}`,
        ],
      },
    ],
  },
  csharp: {
    aliases: ["c#", "cs", "dotnet", "mono", "unity"],
    ownPort: inPlaceOf("Model.cs"),
    table: {
      name: "SeedTable.cs",
      open: `// ${NOTE}\nstatic class SeedTable\n{\n  public static readonly long[] Entries =\n  {`,
      close: "  };\n}",
    },
    toolchains: toolchains(
      {
        name: ".NET",
        build: (at) => `dotnet build ${at("port.csproj")} -c Release -o ${at("bin")}`,
        check: (at) => `-- dotnet ${at("bin/port.dll")}`,
      },
      {
        name: "Mono",
        build: (at) => `mcs -out:${at("port.exe")} ${sources(at, "cs")}`,
        check: (at) => `-- mono ${at("port.exe")}`,
      },
    ),
  },
  java: {
    aliases: [],
    ownPort: inPlaceOf("Model.java"),
    table: {
      name: "SeedTable.java",
      open: `// ${NOTE}\nfinal class SeedTable {\n  static final long[] ENTRIES = {`,
      entry: (value) => `${value}L`,
      close: "  };\n}",
    },
    toolchains: toolchains({
      build: (at) => `javac -d ${at("classes")} ${sources(at, "java")}`,
      check: (at) => `-- java -cp ${at("classes")} Adapter`,
    }),
  },
  lua: {
    aliases: ["luajit"],
    ownPort: inPlaceOf("model.lua"),
    table: {
      name: "seed_table.lua",
      open: `-- ${NOTE}\n-- Each entry is its high 32 bits, then its low 32 bits.\nreturn {`,
      entry: (value) => `{ ${BigInt.asUintN(32, value >> 32n)}, ${BigInt.asUintN(32, value)} }`,
      close: "}",
    },
    toolchains: toolchains(
      { name: "Lua 5.4", check: (at) => `-- lua ${at("adapter.lua")}` },
      { name: "LuaJIT", check: (at) => `-- luajit ${at("adapter.lua")}` },
    ),
  },
  godot: {
    aliases: ["gdscript"],
    ownPort: inPlaceOf("model.gd"),
    table: { name: "seed_table.gd", open: `# ${NOTE}\nconst ENTRIES = [`, close: "]" },
    toolchains: toolchains({
      name: "Godot 3 (it does not run on Godot 4)",
      check: (at) => `--batch -- godot3-server --script ${at("adapter.gd")}`,
    }),
  },
  node: {
    aliases: ["js", "javascript", "nodejs"],
    ownPort: inPlaceOf("model.mjs"),
    table: {
      name: "seed-table.mjs",
      open: `// ${NOTE}\nexport const SEED_TABLE = [`,
      entry: (value) => `${value}n`,
      close: "];",
    },
    toolchains: toolchains({ check: (at) => `-- node ${at("adapter.mjs")}` }),
  },
  python: {
    aliases: ["py", "python3"],
    ownPort: inPlaceOf("model.py"),
    table: { name: "seed_table.py", open: `# ${NOTE}\nSEED_TABLE = [`, close: "]" },
    toolchains: toolchains({ check: (at, shell) => `-- ${shell.python} ${at("adapter.py")}` }),
  },
  cpp: {
    aliases: ["c++", "cxx"],
    ownPort: inPlaceOf("model.hpp"),
    table: {
      name: "seed_table.hpp",
      open: `// ${NOTE}\n#pragma once\n#include <cstdint>\n\ninline constexpr std::int64_t seed_table[607] = {`,
      close: "};",
    },
    toolchains: toolchains(
      {
        name: "GCC or Clang",
        build: (at, shell) => `c++ -std=c++17 -O2 -ffp-contract=off -o ${program(at, shell)} ${at("adapter.cpp")}`,
        check: runProgram,
      },
      {
        name: "MSVC (these two commands have not been run)",
        build: (at) => `cl /std:c++17 /O2 /EHsc /fp:strict /Fe${at("port.exe")} ${at("adapter.cpp")}`,
        check: (at) => `-- ${at("port.exe")}`,
      },
    ),
  },
  rust: {
    aliases: ["rs"],
    ownPort: inPlaceOf("model.rs"),
    table: {
      name: "seed_table.rs",
      open: `// ${NOTE}\n#[rustfmt::skip]\npub const SEED_TABLE: [i64; 607] = [`,
      close: "];",
    },
    toolchains: toolchains({
      build: (at, shell) => `rustc --edition 2021 -O -o ${program(at, shell)} ${at("main.rs")}`,
      check: runProgram,
    }),
  },
  go: {
    aliases: ["golang"],
    toolchains: toolchains({
      build: (at, shell) => shell.withVariable("GOAMD64", "v1", `go build -o ${program(at, shell)} ${at("main.go")}`),
      check: runProgram,
    }),
  },
};

export function seedTableFile(language: string, entries: readonly bigint[]): string {
  const { open, entry = String, close } = STARTERS[language].table ?? {};
  return `${open}${entries.map((value, i) => `${i % 4 === 0 ? "\n    " : " "}${entry(value)},`).join("")}\n${close}\n`;
}
