import { expect, test } from "vitest";
import { checkEdited } from "../zoo/build.ts";
import { RIGHT } from "../zoo/right.ts";

test.each(RIGHT)("$name is $verdict", async ({ edits, kind, verdict, cause, depth = "quick" }) => {
  const report = await checkEdited(edits, kind, { depth });
  expect(report.verdict).toBe(verdict);
  expect(report.passed).toBe(verdict !== "equivalent");
  expect(report.findings.map((finding) => [finding.verdict, finding.cause])).toEqual(
    verdict === "exact" ? [] : [[verdict, cause]],
  );
});
