// The Go adapter, on a package of our own; and the Go reference itself, where it is at hand.
import { describe, expect, test } from "vitest";
import { ADAPTER, buildGo, HOST } from "../../scripts/build-go.ts";
import { checkPort } from "../../src/index.ts";
import { BIN, ROOT } from "../support.ts";
import { followDocs, init } from "./following.ts";
import { changedGo, goModule } from "./go.ts";
import { lacks, REFERENCE, shell } from "./tools.ts";

const VERDICTS = [
  ["amd64", "exact"],
  ["arm64", "close"],
];

describe.skipIf(!REFERENCE)("the Go reference (needs HOLCHECK_REFERENCE)", () => {
  test("still gives every recorded answer", () => {
    expect(shell(`npm run fixtures:record -- ${REFERENCE} --check`, ROOT)).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("agree"),
    });
  });

  test.each(VERDICTS)("built for %s is %s", async (architecture, verdict) => {
    const { command } = buildGo(REFERENCE, ADAPTER, architecture);
    expect((await checkPort({ command }, { timeout: 60 })).verdict).toBe(verdict);
  });

  test("is exact on arm64 once each product is wrapped in float64", async () => {
    const wrapped = [/(:?= |return )(\S+ \* c\w*\.\w+|c\.RTTMs \/ 2)/g, "$1float64($2)"];
    const command = changedGo("arm64", [wrapped], `${REFERENCE}/hol.go`);
    expect((await checkPort({ command }, { timeout: 60 })).verdict).toBe("exact");
  });

  test("is covered whole by its recording, as the docs measure it", () => {
    const folder = goModule(`${REFERENCE}/hol.go`);
    shell(`node ${BIN} init go cmd/adapter && node ${BIN} record reference.json -- go run ./cmd/adapter`, folder);
    expect(followDocs("go tool cover", folder, "docs/changed-go.md").stdout).toMatch(
      /total:\s+\(statements\)\s+100\.0%/,
    );
  });
});

describe.skipIf(lacks("go"))("behind the Go adapter, a package of our own", () => {
  test.each(VERDICTS)("built for %s is %s", async (architecture, verdict) => {
    const command = changedGo(architecture);
    expect((await checkPort({ command }, { depth: "quick", timeout: 60 })).verdict).toBe(verdict);
  });

  test("is wrong once Summarize sorts its caller's slice", async () => {
    const command = changedGo(HOST, [[/func Summarize\((\w+).*/, "$&\n\tdefer sort.Float64s($1)"]]);
    const { findings } = await checkPort({ command }, { depth: "quick" });
    expect(findings).toMatchObject([{ part: "summary", cause: "changes-input" }]);
  });

  test("passes by the commands that `init` prints", () => {
    const folder = goModule();
    const verdict = HOST === "amd64" ? "exact" : "close";
    expect(shell(init("go", folder, "", "cmd/adapter"), folder)).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(`^${verdict}: `),
    });
  });
});
