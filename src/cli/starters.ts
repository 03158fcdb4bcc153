// The starter ports in ports/. A new language is a folder there and an entry here.
import type { Shell } from "../report/shell.ts";

/** Gives the quoted path of a file in the starter's folder. */
type At = (file: string) => string;

/** One way to build a starter and to run it. */
interface Toolchain {
  /** Set where a starter has several. */
  readonly name?: string;
  readonly build?: (at: At, shell: Shell) => string;
  /** What follows `holcheck check`. */
  readonly check: (at: At, shell: Shell) => string;
}

export interface Starter {
  readonly aliases: readonly string[];
  /** The file that a user's own model replaces. */
  readonly model?: string;
  /** The seeding table's file: its name, what stands around the entries, and how each is written. */
  readonly table?: { name: string; open: string; entry?: (value: bigint) => string; close: string };
  readonly toolchains: readonly Toolchain[];
}

const NOTE = "The table that Go's math/rand mixes into a seed. Written by holcheck.";

const program = (at: At, shell: Shell): string => at(`port${shell.programSuffix}`);
const runProgram = (at: At, shell: Shell): string => `-- ${program(at, shell)}`;
const sources = (at: At, extension: string): string =>
  ["Adapter", "Model", "GoRandom", "SeedTable"].map((name) => at(`${name}.${extension}`)).join(" ");

export const STARTERS: Record<string, Starter> = {
  csharp: {
    aliases: ["c#", "cs", "dotnet", "mono", "unity"],
    model: "Model.cs",
    table: {
      name: "SeedTable.cs",
      open: `// ${NOTE}\nstatic class SeedTable\n{\n  public static readonly long[] Entries =\n  {`,
      close: "  };\n}",
    },
    toolchains: [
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
    ],
  },
  java: {
    aliases: [],
    model: "Model.java",
    table: {
      name: "SeedTable.java",
      open: `// ${NOTE}\nfinal class SeedTable {\n  static final long[] ENTRIES = {`,
      entry: (value) => `${value}L`,
      close: "  };\n}",
    },
    toolchains: [
      {
        build: (at) => `javac -d ${at("classes")} ${sources(at, "java")}`,
        check: (at) => `-- java -cp ${at("classes")} Adapter`,
      },
    ],
  },
  lua: {
    aliases: ["luajit"],
    model: "model.lua",
    table: {
      name: "seed_table.lua",
      open: `-- ${NOTE}\n-- Each entry is its high 32 bits, then its low 32 bits.\nreturn {`,
      entry: (value) => `{ ${BigInt.asUintN(32, value >> 32n)}, ${BigInt.asUintN(32, value)} }`,
      close: "}",
    },
    toolchains: [
      { name: "Lua 5.4", check: (at) => `-- lua ${at("adapter.lua")}` },
      { name: "LuaJIT", check: (at) => `-- luajit ${at("adapter.lua")}` },
    ],
  },
  godot: {
    aliases: ["gdscript"],
    model: "model.gd",
    table: { name: "seed_table.gd", open: `# ${NOTE}\nconst ENTRIES = [`, close: "]" },
    toolchains: [{ check: (at) => `--batch -- godot3-server --script ${at("adapter.gd")}` }],
  },
  node: {
    aliases: ["js", "javascript", "nodejs"],
    model: "model.mjs",
    table: {
      name: "seed-table.mjs",
      open: `// ${NOTE}\nexport const SEED_TABLE = [`,
      entry: (value) => `${value}n`,
      close: "];",
    },
    toolchains: [{ check: (at) => `-- node ${at("adapter.mjs")}` }],
  },
  python: {
    aliases: ["py", "python3"],
    model: "model.py",
    table: { name: "seed_table.py", open: `# ${NOTE}\nSEED_TABLE = [`, close: "]" },
    toolchains: [{ check: (at, shell) => `-- ${shell.python} ${at("adapter.py")}` }],
  },
  cpp: {
    aliases: ["c++", "cxx"],
    model: "model.hpp",
    table: {
      name: "seed_table.hpp",
      open: `// ${NOTE}\n#pragma once\n#include <cstdint>\n\ninline constexpr std::int64_t seed_table[607] = {`,
      close: "};",
    },
    toolchains: [
      {
        build: (at, shell) => `c++ -std=c++17 -O2 -ffp-contract=off -o ${program(at, shell)} ${at("adapter.cpp")}`,
        check: runProgram,
      },
    ],
  },
  rust: {
    aliases: ["rs"],
    model: "model.rs",
    table: {
      name: "seed_table.rs",
      open: `// ${NOTE}\n#[rustfmt::skip]\npub const SEED_TABLE: [i64; 607] = [`,
      close: "];",
    },
    toolchains: [
      { build: (at, shell) => `rustc --edition 2021 -O -o ${program(at, shell)} ${at("main.rs")}`, check: runProgram },
    ],
  },
  go: {
    aliases: ["golang"],
    toolchains: [
      {
        build: (at, shell) => shell.withVariable("GOAMD64", "v1", `go build -o ${program(at, shell)} ${at("main.go")}`),
        check: runProgram,
      },
    ],
  },
};

export function seedTableFile(language: string, entries: readonly bigint[]): string {
  const { open, entry = String, close } = STARTERS[language].table ?? {};
  return `${open}${entries.map((value, i) => `${i % 4 === 0 ? "\n    " : " "}${entry(value)},`).join("")}\n${close}\n`;
}
