// A changed Go behind the adapter that `init` writes: docs/kcp.go, with capped backoff, dropped messages and a P90.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { HOST } from "../../scripts/build-go.ts";
import { checkPort, openPort } from "../../src/index.ts";
import { fc, runs } from "../../src/laws.ts";
import { blocksOf } from "../docs.ts";
import { recordOf, scratch } from "../support.ts";
import { build } from "../zoo/build.ts";
import { KCP } from "../zoo/changed.ts";
import { applyDiff, edit, init } from "./following.ts";
import { changedGo } from "./go.ts";
import { lacks, shell } from "./tools.ts";

const WITH_BAD_CAP = [...KCP.edits, ...KCP.bugs["has < for <= in its cap"]];

function pythonPort(cap) {
  const folder = scratch();
  init("python", folder, "", "port");
  const model = `${folder}/port/model.py`;
  edit(model, "interval, streams):", "interval, streams, max_backoff=0, max_attempts=0):");
  edit(
    model,
    / {8}while next.*\n.*\n/,
    `        backoff, lost = 1, 0
        while (lost < max_attempts or not max_attempts) and next(generator) < loss_rate:
            lost += 1
            attempt += backoff * timeout
            if 2 * backoff ${cap} max_backoff:
                backoff *= 2
        if lost == max_attempts > 0:
            continue
`,
  );
  edit(model, "[mean(samples)]", '[mean(samples), {"P90": percentile(samples, 90)}]');
  return { command: ["python3", `${folder}/port/adapter.py`] };
}

describe.skipIf(lacks("go")).each([
  ["amd64", "exact"],
  ["arm64", "close"],
])("recorded on %s,", (architecture, verdict) => {
  let command = [];
  let reference = "";
  const verdictOf = async (port) => (await checkPort(port, { reference })).verdict;
  beforeAll(async () => {
    command = changedGo(architecture);
    reference = (await recordOf(command, KCP.fields, "")).file;
  });

  test("the file is under 1 MB, and has the same bytes twice", async () => {
    const again = readFileSync((await recordOf(command, KCP.fields, "")).file);
    expect([again.length < 1e6, again.equals(readFileSync(reference))]).toEqual([true, true]);
  });

  test(`a right JavaScript port is ${verdict}, and one with < for <= in its cap is wrong`, async () => {
    expect([await verdictOf(build(KCP.edits)), await verdictOf(build(WITH_BAD_CAP))]).toEqual([verdict, "wrong"]);
  });

  test.skipIf(lacks("python3"))("so it is for a Python port", async () => {
    expect([await verdictOf(pythonPort("<=")), await verdictOf(pythonPort("<"))]).toEqual([verdict, "wrong"]);
  });

  test("the Go is held to its own recording, which shows when that is stale", async () => {
    const later = changedGo(HOST, [["backoff *= 2", "backoff *= 3"]]);
    expect([await verdictOf({ command }), await verdictOf({ command: later })]).toEqual(["exact", "wrong"]);
  });
});

test.skipIf(lacks("go") || lacks("mcs"))("the porting guide's lines let a C# port take named numbers", async () => {
  const folder = scratch();
  init("csharp", folder, "", ".");
  applyDiff(`${folder}/Adapter.cs`, blocksOf("docs/porting.md").find(({ language }) => language === "diff").code);
  const model = `${folder}/Model.cs`;
  edit(model, "IntervalMs;", "IntervalMs, MaxBackoff;");
  edit(model, "P50, ", "P50, P90, ");
  edit(model, "P50 = ", "P90 = Percentile(samples, 90), $&");
  edit(
    model,
    /while .*/,
    "for (double k = 1; draw() < config.LossRate; k *= 2 * k <= config.MaxBackoff ? 2 : 1) attempt += k * timeout;",
  );
  expect(shell("mcs -out:port.exe *.cs", folder).status).toBe(0);
  const { file } = await recordOf(changedGo(HOST), ["maxBackoff=0,1,4,64", "maxAttempts=0"], "");
  expect((await checkPort({ command: ["mono", `${folder}/port.exe`] }, { reference: file })).passed).toBe(true);
});

describe.skipIf(lacks("go"))("the Go adapter", () => {
  const answersOf = (command, ...lines) =>
    execFileSync(command[0], command.slice(1), { input: `${lines.join("\n")}\n`, encoding: "utf8" })
      .trim()
      .split("\n");

  test("answers the porting guide's example as shown", () => {
    const { code } = blocksOf("docs/porting.md").find((block) => block.code.startsWith("> fields"));
    const side = (mark) => code.match(new RegExp(`(?<=^${mark} ).*`, "gm"));
    expect(answersOf(changedGo(HOST), ...side(">"))).toEqual(side("<"));
  });

  test("lists, sets and reads further fields of every kind, and turns a panic into an error", () => {
    const command = changedGo(HOST, [
      ["\tMaxBackoff ", "\tRTOLimit uint8\n\tFast bool\n\tFEC struct{ Group int }\n\tName string\n\thidden int\n$&"],
      [
        /func Simulate.*/,
        '$&\n\tif link.Fast {\n\t\tpanic("too\\nfast")\n\t}\n\tlink.RTTMs += float64(link.FEC.Group)',
      ],
      ["Max, Mean float64 }", "Max, Mean float64; Count int }"],
      ["{P50: ", "{Count: len(samples), P50: "],
    ]);
    const run = "simulate 1 0 2 0 2 1 1 1";
    expect(
      answersOf(
        command,
        "fields",
        `${run} FECGROUP=2`,
        `${run} fast=1`,
        `${run} mtu=1`,
        `${run} rto_limit=2.5`,
        "summarize 3",
      ),
    ).toEqual([
      "ok rtoLimit=0 fast=0 fecGroup=0 maxBackoff=0 maxAttempts=0",
      "ok 2",
      "error too fast",
      "error SimConfig has no further field mtu",
      "error rtoLimit is of type uint8, and cannot hold 2.5",
      "ok 3 3 3 3 p90=3 count=1 3",
    ]);
  });

  test("as an open port, tells a right cap from < for <=", async () => {
    const go = await openPort({ command: changedGo("amd64") });
    const agrees = async ({ simulate }) => {
      const property = fc.asyncProperty(runs(), fc.nat(8), fc.nat(4), async (run, maxBackoff, maxAttempts) => {
        const config = { ...run, maxBackoff, maxAttempts };
        expect(simulate(config, run.streams)).toEqual([...(await go.simulate(config, run.streams))]);
      });
      return !(await fc.check(property, { seed: 1, endOnFailure: true })).failed;
    };
    expect([await agrees(build(KCP.edits)), await agrees(build(WITH_BAD_CAP))]).toEqual([true, false]);
    await go.close();
  });
});
