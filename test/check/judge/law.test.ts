import { expect, test } from "vitest";
import { judgeLaw } from "../../../src/check/judge/law.ts";
import { formatRequest, parseRequest } from "../../../src/port/request.ts";
import { build } from "../../zoo/build.ts";
import { DELIVERY } from "../../zoo/faulty.ts";
import { asking, ON_GO } from "./judged.ts";

test("a law asks nothing where its conditions are not met", async () => {
  const ask = () => Promise.reject(new Error("asked"));
  expect(await judgeLaw(ask, "no-loss", parseRequest("simulate 1 0.5 2 100 2 9 1 1"), ON_GO)).toBeUndefined();
});

test("a broken law is wrong, with every request that the law made and the last answer", async () => {
  const ask = asking(build([DELIVERY, "arrival", "percentile(samples, 99)", "0"]));
  const order = (asker, run) => judgeLaw(asker, "stream-order", run, ON_GO);
  expect(await order(ask, parseRequest("simulate 2 0.5 2 0 2 2 1 2"))).toBeUndefined();
  expect(await order(ask, parseRequest("simulate 2 0.5 2 0 2 2 1 1"))).toMatchObject({
    verdict: "wrong",
    part: "delivery",
    actual: Float64Array.of(17, 1),
    kind: "violation",
  });
  const { requests, expected, index, isAgainstItself } = await judgeLaw(
    ask,
    "summary",
    parseRequest("mean 1 2"),
    ON_GO,
  );
  expect(requests.map(formatRequest)).toEqual([
    "percentile 50 1 2",
    "percentile 99 1 2",
    "percentile 100 1 2",
    "mean 1 2",
    "summarize 1 2",
  ]);
  expect([expected, index, isAgainstItself]).toEqual([[1, 2, 2, 1.5], 1, true]);
});
