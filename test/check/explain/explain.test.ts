import { expect, test } from "vitest";
import { PortError } from "../../../src/port/connection.ts";
import { build, check, QUICK, restartable } from "../../zoo/build.ts";

/** A right port, but for the runs on which it hangs. No time passes. */
function hangingOn(hangs) {
  const port = restartable(() => build([]));
  const connect = async () => {
    const connection = await port.connect();
    const exchange = async (requests, onReply) => {
      const at = requests.findIndex((request) => request.name === "simulate" && hangs(request));
      await connection.exchange(at < 0 ? requests : requests.slice(0, at), onReply);
      return at < 0 ? undefined : new PortError("hang", "No answer.", { request: requests[at] });
    };
    return { exchange, close: async () => {}, kill: async () => {} };
  };
  return { ...port, connect };
}

test.each([
  [(run) => run.lossRate >= 0.5, expect.stringMatching(/^No answer\..*retry loop ends only on a draw at or above/)],
  [(run) => run.lossRate === 0, "No answer."],
])("a hang is told how the retry loop ends, where its run has loss: %#", async (hangs, message) => {
  const { findings } = await check(hangingOn(hangs), { ...QUICK, only: "state/runs" });
  expect(findings).toMatchObject([{ verdict: "wrong", message }]);
});
