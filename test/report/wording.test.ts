import { expect, test } from "vitest";
import { checkPort, formatReport } from "../../src/index.ts";
import { render } from "../../src/report/formats.ts";
import { explainCheck } from "../../src/report/wording.ts";
import { BIN } from "../support.ts";
import { build, checkEdited, KINDS, QUICK } from "../zoo/build.ts";
import { ARRIVAL } from "../zoo/faulty.ts";

const STYLE = { colour: false, caller: "command line", holcheck: `node ${BIN}` };

test("the headline of a port that is close says nothing of draws", async () => {
  const port = build(["/ 100) * sorted.length", "/ 100) * sorted.length - 1e-9"]);
  const [headline] = formatReport(await checkPort(port, { ...QUICK, skip: "simulate" })).split("\n");
  expect(headline).toMatch(/^close (?!.*draw)/);
});

test("a failed check points to the finding on its own function", async () => {
  const edits = ["/ 100) * sorted.length", "/ 100) * sorted.length - 1e-9"];
  const report = await checkEdited(edits, KINDS["its own generator"], { ...QUICK, require: "exact" });
  const partsBehind = (id) => explainCheck(id, report, ({ part }) => part).split("\n\n");
  expect(["compare/ranks", "compare/runs"].map(partsBehind)).toEqual([["percentile"], ["generator"]]);
});

test("a close port is told whether that meets the requirement", async () => {
  const text = async (require) =>
    render(
      await checkEdited([ARRIVAL, "attempt + (rttMs / 2 + jitter)"], KINDS["Go's generator"], {
        only: "compare/runs",
        require,
      }),
      "text",
      STYLE,
    );
  expect(await text("close")).toContain("This meets --require close.");
  expect(await text("exact")).toContain("This is below --require exact.");
});
