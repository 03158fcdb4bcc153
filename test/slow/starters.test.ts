// Each starter with its real toolchain, by the very commands that `init` prints.
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { ADAPTER, buildGo, HOST } from "../../scripts/build-go.ts";
import { checkPort } from "../../src/index.ts";
import { blocksOf } from "../docs.ts";
import { BIN, ROOT, scratch } from "../support.ts";
import { isMissing, lacks, REFERENCE, shell } from "./tools.ts";

/** Writes a starter. Gives the commands that `init` prints for the toolchain with this program. */
function init(language, folder, program = "", target = "'my port'") {
  const paragraphs = shell(`node ${BIN} init ${language} ${target}`, folder).stdout.split("\n\n");
  const scripts = paragraphs.map((lines) =>
    lines
      .split("\n")
      .filter((line) => line.startsWith("  "))
      .join("\n"),
  );
  return scripts.find((script) => script !== "" && script.includes(` ${program}`));
}

function followInit(language, folder, target) {
  return shell(init(language, folder, "", target), folder);
}

function edit(path, from, to) {
  const text = readFileSync(path, "utf8");
  if (text.replace(from, to) === text) throw new Error(`${path} has no ${from}`);
  writeFileSync(path, text.replace(from, to));
}

/** Runs the block of a page that holds `words`, with this checkout for holcheck. It goes on after a failing check. */
function followDocs(words, folder, page = "docs/ci.md") {
  const { code } = blocksOf(page).find(({ code }) => code.includes(words));
  // Debian's coverage.py belongs to Debian's Python, which need not be the first on the PATH.
  const coverage = isMissing("python3-coverage") ? "python3 -m coverage" : "python3-coverage";
  return shell(
    `set +e\n${code.replaceAll("npx holcheck", `node ${BIN}`).replaceAll("python3 -m coverage", coverage)}`,
    folder,
  );
}

const STARTERS = [
  { language: "node", program: "node", model: "model.mjs", draws: /export const draws/, hidden: "const draws" },
  { language: "python", program: "python3", model: "model.py", draws: /\bdraws\(seed/g, hidden: "own(seed" },
  { language: "cpp", program: "c++", model: "model.hpp", draws: /#define MODEL_HAS_DRAWS/, hidden: "" },
  { language: "rust", program: "rustc", model: "model.rs", draws: /pub fn first_draws/, hidden: "pub fn own" },
  { language: "java", program: "javac", model: "Model.java", draws: /\bdraws\(/g, hidden: "own(" },
  { language: "lua", program: "lua", model: "model.lua", draws: /model\.draws/g, hidden: "model.own" },
  { language: "lua", program: "luajit", model: "model.lua", draws: /model\.draws/g, hidden: "model.own" },
  { language: "godot", program: "godot3-server", model: "model.gd", draws: /\bdraws\(/g, hidden: "own(" },
  { language: "csharp", program: "dotnet", model: "Model.cs", draws: /Draws\(/g, hidden: "Own(" },
  // Mono misreads the last bit of some numbers.
  {
    language: "csharp",
    program: "mcs",
    model: "Model.cs",
    draws: /Draws\(/g,
    hidden: "Own(",
    verdict: /^(exact: |close: .*1\. number-text(?!.*\n2\. ))/s,
  },
];

for (const { language, program, model, draws, hidden, verdict = /^exact: /m } of STARTERS) {
  // Debian has no dotnet, so that alone may be missing in CI.
  describe.skipIf(program === "dotnet" ? isMissing(program) : lacks(program))(
    `the ${language} starter, with ${program},`,
    () => {
      test("passes", () => {
        const folder = scratch();
        expect(shell(init(language, folder, `${program} `), folder)).toMatchObject({
          status: 0,
          stdout: expect.stringMatching(verdict),
        });
      });

      test("stops answering `random` once its model does not offer its draws", () => {
        const folder = scratch();
        const script = init(language, folder, `${program} `).replace(
          " check ",
          " check --only fixtures/generator,fixtures/ties ",
        );
        edit(`${folder}/my port/${model}`, draws, hidden);
        expect(shell(script, folder)).toMatchObject({
          status: 0,
          stdout: expect.stringContaining("does not answer `random`"),
        });
      });
    },
  );
}

test.skipIf(lacks("luajit"))("a LuaJIT port passes with its compiler on", async () => {
  const folder = scratch();
  init("lua", folder, "", "port");
  edit(`${folder}/port/model.lua`, /if jit then.*/, "");
  expect((await checkPort({ command: ["luajit", `${folder}/port/adapter.lua`] })).passed).toBe(true);
});

test.skipIf(lacks("godot3-server"))(
  "the Godot recipe checks a port, and names a bug in it within 60 starts",
  async () => {
    const folder = scratch();
    expect(followDocs("godot3-server", folder, "docs/engines.md").stdout).toMatch(/^exact: /m);
    edit(`${folder}/port/model.gd`, "last_delivery[stream] = delivery", "last_delivery[stream] = arrival");
    const command = ["godot3-server", "--script", "port/adapter.gd"];
    const { findings, starts } = await checkPort({ command, cwd: folder }, { batch: true, depth: "quick" });
    expect(findings).toMatchObject([{ cause: "blocks-on-arrival" }]);
    expect(starts).toBeLessThanOrEqual(60);
  },
);

describe("coverage, as the docs measure it,", () => {
  test.skipIf(lacks("gcov"))("is whole for the C++ starter", () => {
    const folder = scratch();
    init("cpp", folder, "", "port");
    expect(followDocs("gcov -", folder).stdout).toMatch(/model\.hpp'\nLines executed:100\.00%/);
  });

  test.skipIf(lacks("python3-coverage"))("adds up across the starts of a Python port that crashes", () => {
    const folder = scratch();
    init("python", folder, "", "port");
    edit(`${folder}/port/model.py`, /max\(streams, 1\)/, "streams");
    expect(followDocs("coverage combine", folder).stdout).toMatch(
      /streams-guard.*was started\s+\d+\s+times.*model\.py .* 100%/s,
    );
  });

  test.skipIf(lacks("llvm-cov"))("adds up across the starts of a Rust port that crashes", () => {
    const folder = scratch();
    init("rust", folder, "", "port");
    edit(`${folder}/port/model.rs`, /streams\.max\(1\)/, "streams.max(0)");
    expect(followDocs("llvm-profdata merge", folder).stdout).toMatch(
      /streams-guard.*was started.*model\.rs +\d+ +0 +100\.00%/s,
    );
  });
});

describe.skipIf(!REFERENCE)("the Go reference (needs HOLCHECK_REFERENCE)", () => {
  function module() {
    const folder = scratch();
    cpSync(`${REFERENCE}/hol.go`, `${folder}/internal/kcp/hol.go`);
    writeFileSync(`${folder}/go.mod`, "module example.com/mmo\n\ngo 1.18\n");
    return folder;
  }

  test("still gives every recorded answer", () => {
    expect(shell(`npm run fixtures:record -- ${REFERENCE} --check`, ROOT)).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("agree"),
    });
  });

  test.each([
    ["amd64", "exact"],
    ["arm64", "close"],
  ])("built for %s is %s", async (architecture, verdict) => {
    const { command } = buildGo(REFERENCE, ADAPTER, architecture);
    expect((await checkPort({ command }, { timeout: 60 })).verdict).toBe(verdict);
  });

  test("passes behind the adapter that `init` writes", () => {
    const verdict = HOST === "amd64" ? "exact" : "close";
    expect(followInit("go", module(), "cmd/adapter")).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(`^${verdict}: `),
    });
  });

  test("is covered whole by a check, as the docs measure it", () => {
    const folder = module();
    shell(`node ${BIN} init go cmd/adapter`, folder);
    expect(followDocs("go tool cover", folder).stdout).toMatch(/total:\s+\(statements\)\s+100\.0%/);
  });
});
