import { describe, expect, test } from "vitest";
import { predict } from "../../../src/check/judge/predict.ts";
import { parseRequest } from "../../../src/port/request.ts";
import { answering } from "./judged.ts";
import { GO } from "./probed.ts";

describe("losses are read off the delays of a variant", () => {
  const read = async (delays, variant) => {
    const run = { ...parseRequest("simulate 1 0.5 2 1 2 1 1 1"), count: delays.length, streams: delays.length };
    const { trace, failure } = await predict(answering(delays), run, "inferred", { ...GO, variant });
    return failure?.message ?? [[...trace.retries], [...trace.jitters]];
  };

  test("whose waits differ", async () => {
    const squares = { wait: (_, k) => 1536 * k * k };
    const losses = [0, 1, 2, 3, 7, 144];
    expect(
      await read(
        losses.map((k) => 256 + 1536 * k * k + 64),
        squares,
      ),
    ).toEqual([losses, losses.map(() => 0.5)]);
    expect((await read([256 + 1536 * 4 - 1e-12], squares))[0]).toEqual([2]);
    expect(await read([256 + 1536 * 4 - 2], squares)).toContain("a stream to itself");
    expect(await read([256 + 1536 * 145 ** 2], squares)).toContain("as long as 145 timeouts");
  });

  test("whose clock counts in steps, which may put a delay up to two steps outside the jitter", async () => {
    expect((await read([256 + 128.9], { timeStep: 0.5 }))[0]).toEqual([0]);
    expect(await read([256 + 129.1], { timeStep: 0.5 })).toContain("a stream to itself");
  });

  test("whose delivery adds to them", async () => {
    const deliver = (delays) => delays.map((delay, i) => delay + 10_000 * i);
    expect(await read([256, 10_000 + 256 + 1536], { deliver })).toEqual([
      [0, 1],
      [0, 0],
    ]);
  });
});
