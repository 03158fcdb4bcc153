// The starter ports in ports/. A new language is a folder there and an entry here.
import { SHELL } from "../report/shell.ts";

/** Gives the quoted path of a file in the starter's folder. */
type PathQuoter = (file: string) => string;

/** What a starter's commands are made from. */
export interface CommandContext {
  readonly pathTo: PathQuoter;
  /** How the user calls holcheck. */
  readonly holcheck: string;
  /** What to give npm to install holcheck. Missing where it is installed already. */
  readonly tarball?: string;
}

/** One way to build a starter and to check it. */
interface Toolchain {
  readonly heading: string;
  readonly commands: (context: CommandContext) => string[];
}

/** A file of settings, which a project may have already. */
export interface Config {
  readonly name: string;
  /** Matches the name of an existing config file of this kind. */
  readonly pattern: RegExp;
  /** The advice to print if such a file exists. */
  readonly needs: string;
  /** The lines that the user should add to that file. */
  readonly lines: readonly string[];
}

export interface Starter {
  readonly aliases: readonly string[];
  /** Tells users how to plug in their existing port. */
  readonly existingPortHint?: string;
  readonly configs?: readonly Config[];
  readonly toolchains: readonly Toolchain[];
}

type CommandBuilder = (pathTo: PathQuoter) => string;

/** `check` is what follows `holcheck check`. */
function toolchains(...all: { name?: string; build?: CommandBuilder; check: CommandBuilder }[]): Toolchain[] {
  return all.map(({ name, build, check }) => ({
    heading: `${build ? "Build and check it" : "Check it"}${name ? ` with ${name}` : ""}:`,
    commands: ({ pathTo, holcheck }) => [...(build ? [build(pathTo)] : []), `${holcheck} check ${check(pathTo)}`],
  }));
}

const inPlaceOf = (model: string): string => `keep the adapter and put your model in place of ${model}`;

const program = (pathTo: PathQuoter): string => pathTo(`port${SHELL.programSuffix}`);
const runProgram = (pathTo: PathQuoter): string => `-- ${program(pathTo)}`;
const sources = (pathTo: PathQuoter, extension: string): string =>
  ["Adapter", "Further", "Model", "GoRandom", "SeedTable"].map((name) => pathTo(`${name}.${extension}`)).join(" ");

export const STARTERS: Record<string, Starter> = {
  typescript: {
    aliases: ["ts"],
    existingPortHint: "import it in model.test.ts; docs/typescript.md shows how to fit other names and classes",
    configs: [
      {
        name: "tsconfig.json",
        pattern: /^tsconfig\.json$/,
        needs: "Its compilerOptions need a target of ES2020 or later, and nodenext or bundler resolution:",
        lines: ['"target": "ES2022",', '"module": "Preserve",', '"moduleResolution": "bundler",'],
      },
      {
        name: "vitest.config.mts",
        // Match vite.config.* too, since vitest falls back to it if there is no vitest.config.*.
        pattern: /^vite(st)?\.config\.[cm]?[jt]s$/,
        needs: "For coverage, add this under `test`, and see that any `include` there matches model.test.ts:",
        lines: ['coverage: { enabled: true, provider: "v8", include: ["model.ts"], reportOnFailure: true },'],
      },
    ],
    toolchains: [
      {
        heading: "Install what it needs, and check it:",
        commands: ({ pathTo, tarball }) => [
          `npm install --save-dev ${tarball ? `${SHELL.quote(tarball)} ` : ""}vitest@4 @vitest/coverage-v8@4 typescript`,
          pathTo("") === SHELL.quote(".") ? "npx vitest run" : `npx vitest run --root ${pathTo("")}`,
        ],
      },
    ],
  },
  csharp: {
    aliases: ["c#", "cs", "dotnet", "mono", "unity"],
    existingPortHint: inPlaceOf("Model.cs"),
    toolchains: toolchains(
      {
        name: ".NET",
        build: (pathTo) => `dotnet build ${pathTo("port.csproj")} -c Release -o ${pathTo("bin")}`,
        check: (pathTo) => `-- dotnet ${pathTo("bin/port.dll")}`,
      },
      {
        name: "Mono",
        build: (pathTo) => `mcs -out:${pathTo("port.exe")} ${sources(pathTo, "cs")}`,
        check: (pathTo) => `-- mono ${pathTo("port.exe")}`,
      },
    ),
  },
  java: {
    aliases: [],
    existingPortHint: inPlaceOf("Model.java"),
    toolchains: toolchains({
      build: (pathTo) => `javac -d ${pathTo("classes")} ${sources(pathTo, "java")}`,
      check: (pathTo) => `-- java -cp ${pathTo("classes")} Adapter`,
    }),
  },
  lua: {
    aliases: ["luajit"],
    existingPortHint: inPlaceOf("model.lua"),
    toolchains: toolchains(
      { name: "Lua 5.4", check: (pathTo) => `-- lua ${pathTo("adapter.lua")}` },
      { name: "LuaJIT", check: (pathTo) => `-- luajit ${pathTo("adapter.lua")}` },
    ),
  },
  godot: {
    aliases: ["gdscript"],
    existingPortHint: inPlaceOf("model.gd"),
    toolchains: toolchains({
      name: "Godot 3 (it does not run on Godot 4)",
      check: (pathTo) => `--batch -- godot3-server --script ${pathTo("adapter.gd")}`,
    }),
  },
  node: {
    aliases: ["js", "javascript", "nodejs"],
    existingPortHint: inPlaceOf("model.mjs"),
    toolchains: toolchains({ check: (pathTo) => `-- node ${pathTo("adapter.mjs")}` }),
  },
  python: {
    aliases: ["py", "python3"],
    existingPortHint: inPlaceOf("model.py"),
    toolchains: toolchains({ check: (pathTo) => `-- ${SHELL.python} ${pathTo("adapter.py")}` }),
  },
  cpp: {
    aliases: ["c++", "cxx"],
    existingPortHint: inPlaceOf("model.hpp"),
    toolchains: toolchains(
      {
        name: "GCC or Clang",
        build: (pathTo) => `c++ -std=c++17 -O2 -ffp-contract=off -o ${program(pathTo)} ${pathTo("adapter.cpp")}`,
        check: runProgram,
      },
      {
        name: "MSVC (these two commands have not been run)",
        build: (pathTo) => `cl /std:c++17 /O2 /EHsc /fp:strict /Fe${pathTo("port.exe")} ${pathTo("adapter.cpp")}`,
        check: (pathTo) => `-- ${pathTo("port.exe")}`,
      },
    ),
  },
  rust: {
    aliases: ["rs"],
    existingPortHint: inPlaceOf("model.rs"),
    toolchains: toolchains({
      build: (pathTo) => `rustc --edition 2021 -O -o ${program(pathTo)} ${pathTo("main.rs")}`,
      check: runProgram,
    }),
  },
  go: {
    aliases: ["golang"],
    toolchains: toolchains({
      build: (pathTo) => SHELL.withVariable("GOAMD64", "v1", `go build -o ${program(pathTo)} ${pathTo("main.go")}`),
      check: runProgram,
    }),
  },
};
