// The Go reference itself, and changed copies of it.
import { cpSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { ADAPTER, buildGo, HOST } from "../../scripts/build-go.ts";
import { checkPort, openPort } from "../../src/index.ts";
import { fc, runs } from "../../src/properties.ts";
import { BIN, ROOT, scratch } from "../support.ts";
import { build } from "../zoo/build.ts";
import { LOOP } from "../zoo/faulty.ts";
import { edit, followDocs, init } from "./following.ts";
import { REFERENCE, shell } from "./tools.ts";

/** The command of the reference with these changes, each a pattern and what replaces it. */
function changedGo(architecture, ...changes) {
  const folder = scratch();
  cpSync(`${REFERENCE}/hol.go`, `${folder}/hol.go`);
  for (const [from, to] of changes) edit(`${folder}/hol.go`, from, to);
  return buildGo(folder, ADAPTER, architecture).command;
}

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

  test("is exact on arm64 once each product is wrapped in float64", async () => {
    const command = changedGo("arm64", [/(:?= |return )(\S+ \* c\w*\.\w+|c\.RTTMs \/ 2)/g, "$1float64($2)"]);
    expect((await checkPort({ command }, { timeout: 60 })).verdict).toBe("exact");
  });

  test("is wrong once Summarize sorts its caller's slice", async () => {
    const command = changedGo(HOST, [/func Summarize\((\w+).*/, "$&\n\tdefer sort.Float64s($1)"]);
    const { findings } = await checkPort({ command }, { depth: "quick" });
    expect(findings).toMatchObject([{ part: "summary", cause: "changes-input" }]);
  });

  test("with backoff, as an open port, tells a right port of that from one whose backoff never resets", async () => {
    const command = changedGo(
      "amd64",
      [/t := send/, "$&\n\twait := c.rto()"],
      [/t \+= c\.rto\(\)/, "t += wait\n\t\twait = math.Min(2*wait, 64*c.rto())"],
    );
    const go = await openPort({ command });
    const backoff = "while (draw() < lossRate) { attempt += wait; wait = Math.min(2 * wait, 64 * timeout); }";
    const agrees = async ({ simulate }) => {
      const property = fc.asyncProperty(runs(), async (run) => {
        expect([...simulate(run, run.streams)]).toEqual([...(await go.simulate(run, run.streams))]);
      });
      return !(await fc.check(property, { seed: 1 })).failed;
    };
    const right = build([LOOP, `let wait = timeout; ${backoff}`]);
    const neverResetting = build([LOOP, backoff, "const delays", "let wait = timeout; const delays"]);
    expect([await agrees(right), await agrees(neverResetting)]).toEqual([true, false]);
    await go.close();
  });

  test("passes behind the adapter that `init` writes", () => {
    const folder = module();
    const verdict = HOST === "amd64" ? "exact" : "close";
    expect(shell(init("go", folder, "", "cmd/adapter"), folder)).toMatchObject({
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
