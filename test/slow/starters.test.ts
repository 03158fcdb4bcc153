// Each starter with its real toolchain, by the very commands that `init` prints.
import { cpSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { ADAPTER, buildGo, HOST } from "../../scripts/build-go.ts";
import { checkPort } from "../../src/index.ts";
import { blocksOf } from "../docs.ts";
import { BIN, ROOT, scratch } from "../support.ts";
import { lacks, REFERENCE, shell } from "./tools.ts";

function followInit(language, folder, target = "'my port'") {
  const { stdout } = shell(`node ${BIN} init ${language} ${target}`, folder);
  return shell(
    stdout
      .split("\n")
      .filter((line) => line.startsWith("  "))
      .join("\n"),
    folder,
  );
}

/** Runs the block of docs/ci.md that holds `words`, with this checkout for holcheck. */
function followDocs(words, folder) {
  const { code } = blocksOf("docs/ci.md").find(({ code }) => code.includes(words));
  return shell(code.replaceAll("npx holcheck", `node ${BIN}`), folder);
}

for (const [language, program] of Object.entries({ node: "node", python: "python3", cpp: "c++", rust: "rustc" })) {
  test.skipIf(lacks(program))(`the ${language} starter is exact (needs ${program})`, () => {
    expect(followInit(language, scratch())).toMatchObject({ status: 0, stdout: expect.stringMatching(/^exact: /) });
  });
}

test.skipIf(lacks("gcov"))("gcov reports on a C++ port, as the docs say", () => {
  const folder = scratch();
  shell(`node ${BIN} init cpp port`, folder);
  expect(followDocs("gcov", folder).stdout).toMatch(/model\.hpp'\nLines executed:100\.00%/);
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
