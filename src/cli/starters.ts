// The starter ports in ports/. A new language is a folder there and an entry here.

export interface Starter {
  readonly aliases: readonly string[];
  /** The file that a user's own model replaces. */
  readonly model?: string;
  /** The seeding table's file: its name, what stands around the entries, and what follows each. */
  readonly table?: { name: string; open: string; suffix: string; close: string };
  /** `at` gives the quoted path of a file in the starter's folder. */
  readonly build?: (at: (file: string) => string) => string;
  readonly run: (at: (file: string) => string) => string;
}

const NOTE = "The table that Go's math/rand mixes into a seed. Written by holcheck.";

export const STARTERS: Record<string, Starter> = {
  node: {
    aliases: ["js", "javascript", "nodejs"],
    model: "model.mjs",
    table: { name: "seed-table.mjs", open: `// ${NOTE}\nexport const SEED_TABLE = [`, suffix: "n", close: "];" },
    run: (at) => `node ${at("adapter.mjs")}`,
  },
  python: {
    aliases: ["py", "python3"],
    model: "model.py",
    table: { name: "seed_table.py", open: `# ${NOTE}\nSEED_TABLE = [`, suffix: "", close: "]" },
    run: (at) => `python3 ${at("adapter.py")}`,
  },
  cpp: {
    aliases: ["c++", "cxx"],
    model: "model.hpp",
    table: {
      name: "seed_table.hpp",
      open: `// ${NOTE}\n#pragma once\n#include <cstdint>\n\ninline constexpr std::int64_t seed_table[607] = {`,
      suffix: "",
      close: "};",
    },
    build: (at) => `c++ -std=c++17 -O2 -ffp-contract=off -o ${at("port")} ${at("adapter.cpp")}`,
    run: (at) => at("port"),
  },
  rust: {
    aliases: ["rs"],
    model: "model.rs",
    table: {
      name: "seed_table.rs",
      open: `// ${NOTE}\n#[rustfmt::skip]\npub const SEED_TABLE: [i64; 607] = [`,
      suffix: "",
      close: "];",
    },
    build: (at) => `rustc --edition 2021 -O -o ${at("port")} ${at("main.rs")}`,
    run: (at) => at("port"),
  },
  go: {
    aliases: ["golang"],
    build: (at) => `GOAMD64=v1 go build -o ${at("port")} ${at("main.go")}`,
    run: (at) => at("port"),
  },
};

export function seedTableFile(language: string, entries: readonly bigint[]): string {
  const { open, suffix, close } = STARTERS[language].table ?? {};
  return `${open}${entries.map((entry, i) => `${i % 4 === 0 ? "\n    " : " "}${entry}${suffix},`).join("")}\n${close}\n`;
}
