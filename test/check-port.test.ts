import { describe, expect, test } from "vitest";
import { checkPort, formatReport, mean, percentile, simulate, summarize } from "../src/index.ts";
import { build, QUICK } from "./zoo/build.ts";

const model = { simulate, percentile, mean, summarize };

test.each([
  [model, { only: "stream-order" }, "Did you mean law/stream-order?"],
  [model, { skip: "nothing" }, 'skip "nothing" matches no check'],
  [model, { only: "law", skip: "law" }, "leaves no check"],
  [model, { only: "law", require: "exact" }, "needs a comparison with the reference"],
  [model, { allow: "no-blocking" }, "not a cause that can be allowed"],
  [model, { depth: "full" }, "depth must be"],
  [model, { batch: true }, "batch is for a command"],
  [model, { only: 5 }, "only must be a text"],
  [model, { require: "wrong" }, "require must be"],
  [model, { seed: 1.5 }, "seed must be"],
  [model, { runs: 0 }, "runs must be"],
  [model, { timeout: -1 }, "timeout must be"],
  [model, { requires: "exact" }, "an option must be one of"],
  [{ command: "python3 adapter.py" }, {}, "command must be the program and its arguments"],
  [{}, {}, "a port must be"],
  [{ command: ["port"], batch: true }, {}, "batch is an option"],
  [{ ...model, require: "exact" }, {}, "require is an option"],
  [{ command: ["port"], dir: "." }, {}, "a key of the port must be one of command, cwd"],
  [{ command: ["port"], cwd: 5 }, {}, "cwd must be a string"],
  [{ command: ["port"] }, { batch: "false" }, "batch must be a boolean"],
  [model, { seed: 2 ** 60 }, "within ±9007199254740991"],
  [model, { replay: 0 }, "replay must be a string"],
  [model, { report: true }, "report must be a path"],
  [model, { onProgress: true }, "onProgress must be a function"],
  [model, "exact", "an option must be given in an object"],
])("a wrong call is refused: %#", (port, options, message) =>
  expect(checkPort(port, options)).rejects.toThrow(message),
);

describe("a check under a selection", () => {
  test("takes ids, groups, patterns and lists, and marks the report incomplete", async () => {
    const report = await checkPort(model, { only: ["state/", "law/mean, *ties"], skip: "state/f*", runs: 1 });
    const ran = report.checks.filter(({ status }) => status === "passed").map(({ id }) => id);
    expect(ran).toEqual([
      "protocol/conversation",
      "state/runs",
      "state/samples",
      "law/mean",
      "fixtures/ties",
      "compare/ties",
    ]);
    expect(report.complete).toBe(false);
  });

  test("with no comparison of a function cannot meet a requirement that needs one", async () => {
    const options = { ...QUICK, only: "law/stream-order,percentile" };
    const own = build([], { generator: "mulberry" });
    await expect(checkPort(own, { ...options, require: "exact" })).rejects.toThrow("none of `simulate`");
    const report = await checkPort(own, options);
    expect(report.uncompared).toEqual(["simulate"]);
    expect(formatReport(report, "text").split("\n")[0]).toContain("`simulate`");
  });

  test("of checks that do not apply is unchecked", async () => {
    expect((await checkPort(model, { only: "fixtures/generator" })).verdict).toBe("unchecked");
  });
});
