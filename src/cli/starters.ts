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

const program = (at: At, shell: Shell): string => at(`port${shell.programSuffix}`);
const runProgram = (at: At, shell: Shell): string => `-- ${program(at, shell)}`;
const sources = (at: At, extension: string): string =>
  ["Adapter", "Further", "Model", "GoRandom", "SeedTable"].map((name) => at(`${name}.${extension}`)).join(" ");

export const STARTERS: Record<string, Starter> = {
  typescript: {
    aliases: ["ts"],
    ownPort: "import it in model.test.ts; docs/typescript.md shows how to fit other names and classes",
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
    toolchains: toolchains({
      build: (at) => `javac -d ${at("classes")} ${sources(at, "java")}`,
      check: (at) => `-- java -cp ${at("classes")} Adapter`,
    }),
  },
  lua: {
    aliases: ["luajit"],
    ownPort: inPlaceOf("model.lua"),
    toolchains: toolchains(
      { name: "Lua 5.4", check: (at) => `-- lua ${at("adapter.lua")}` },
      { name: "LuaJIT", check: (at) => `-- luajit ${at("adapter.lua")}` },
    ),
  },
  godot: {
    aliases: ["gdscript"],
    ownPort: inPlaceOf("model.gd"),
    toolchains: toolchains({
      name: "Godot 3 (it does not run on Godot 4)",
      check: (at) => `--batch -- godot3-server --script ${at("adapter.gd")}`,
    }),
  },
  node: {
    aliases: ["js", "javascript", "nodejs"],
    ownPort: inPlaceOf("model.mjs"),
    toolchains: toolchains({ check: (at) => `-- node ${at("adapter.mjs")}` }),
  },
  python: {
    aliases: ["py", "python3"],
    ownPort: inPlaceOf("model.py"),
    toolchains: toolchains({ check: (at, shell) => `-- ${shell.python} ${at("adapter.py")}` }),
  },
  cpp: {
    aliases: ["c++", "cxx"],
    ownPort: inPlaceOf("model.hpp"),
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
