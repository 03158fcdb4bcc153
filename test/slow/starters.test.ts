// Each starter with its real toolchain, by the very commands that `init` prints.
import { describe, expect, test } from "vitest";
import { checkPort } from "../../src/index.ts";
import { scratch } from "../support.ts";
import { edit, followDocs, init } from "./following.ts";
import { isMissing, lacks, shell } from "./tools.ts";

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
        const result = shell(init(language, folder, `${program} `), folder);
        expect(result).toMatchObject({ status: 0, stdout: expect.stringMatching(verdict) });
        expect(result.stdout).not.toMatch(/does\s+not\s+echo/);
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
    expect(followDocs("godot3-server", folder, "docs/porting.md").stdout).toMatch(/^exact: /m);
    edit(`${folder}/port/model.gd`, "last_delivery[stream] = delivery", "last_delivery[stream] = arrival");
    const command = ["godot3-server", "--script", "port/adapter.gd"];
    const { findings, starts } = await checkPort({ command, cwd: folder }, { batch: true, depth: "quick" });
    expect(findings).toMatchObject([{ cause: "blocks-on-arrival" }]);
    expect(starts).toBeLessThanOrEqual(60);
  },
);

test.skipIf(lacks("godot3-server"))("a script error in Godot is wrong, and is shown", async () => {
  const folder = scratch();
  init("godot", folder, "", "port");
  edit(`${folder}/port/model.gd`, "last_delivery.get(stream, -INF)", "last_delivery[stream]");
  const command = ["godot3-server", "--script", "port/adapter.gd"];
  const report = await checkPort({ command, cwd: folder }, { batch: true, only: "fixtures/guards" });
  expect(report).toMatchObject({
    verdict: "wrong",
    findings: [{ output: expect.stringContaining("Invalid get index") }],
  });
});

describe.skipIf(lacks("c++"))("under a sanitizer, as the docs build it, a C++ port", () => {
  test.each([
    [
      "with an overrun that changes no answer",
      "  return delays;",
      "  volatile double past = last_delivery.data()[last_delivery.size()];\n  return delays;",
      "heap-buffer-overflow",
    ],
    [
      "with a leak",
      "  return delays;",
      "  double* volatile lost = new double[4];\n  return delays;",
      "fails-at-exit.*LeakSanitizer",
    ],
  ])("%s is wrong", (_, from, to, words) => {
    const folder = scratch();
    init("cpp", folder, "", "port");
    edit(`${folder}/port/model.hpp`, from, to);
    expect(followDocs("-fsanitize", folder)).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(new RegExp(words, "s")),
    });
  });
});

describe("coverage, as the docs measure it,", () => {
  test.skipIf(lacks("gcov"))("is whole for the C++ starter", () => {
    const folder = scratch();
    init("cpp", folder, "", "port");
    expect(followDocs("gcov -", folder).stdout).toMatch(/model\.hpp'\nLines executed:100\.00%/);
  });

  test.skipIf(lacks("python3-coverage"))("adds up across the starts of a Python port that crashes", () => {
    const folder = scratch();
    init("python", folder, "", "port");
    edit(`${folder}/port/model.py`, /max\(streams, 1\)/, "(streams or exit(1))");
    expect(followDocs("coverage combine", folder).stdout).toMatch(
      /streams-guard.*was started\s+\d+\s+times.*model\.py .* 100%/s,
    );
  });

  test.skipIf(lacks("llvm-cov"))("adds up across the starts of a Rust port that crashes", () => {
    const folder = scratch();
    init("rust", folder, "", "port");
    edit(`${folder}/port/model.rs`, /streams\.max\(1\)/, "if streams < 1 { std::process::exit(1) } else { streams }");
    expect(followDocs("llvm-profdata merge", folder).stdout).toMatch(
      /streams-guard.*was started.*model\.rs +\d+ +0 +100\.00%/s,
    );
  });
});
