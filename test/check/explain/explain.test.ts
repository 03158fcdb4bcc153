import { expect, test } from "vitest";
import { PortError } from "../../../src/port/connection.ts";
import { check, KINDS, QUICK, tampered } from "../../zoo/build.ts";

/** A right port, but for the runs on which it hangs. No time passes. */
function hangingOn(hangs) {
  return tampered([], KINDS["Go's generator"], (request, reply) =>
    request.name === "simulate" && hangs(request) ? new PortError("hang", "No answer.", { request }) : reply,
  );
}

test.each([
  [(run) => run.lossRate >= 0.5, expect.stringMatching(/^No answer\..*retry loop ends only on a draw at or above/)],
  [(run) => run.lossRate === 0, "No answer."],
])("a hang is told how the retry loop ends, where its run has loss: %#", async (hangs, message) => {
  const { findings } = await check(hangingOn(hangs), { ...QUICK, only: "state/runs" });
  expect(findings).toMatchObject([{ verdict: "wrong", message }]);
});
