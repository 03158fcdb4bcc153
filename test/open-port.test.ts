// A port in any language as four functions. test/slow/go.test.ts holds a TypeScript port to a changed Go with it.
import { spawnSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { openPort } from "../src/index.ts";
import { fc, laws } from "../src/laws.ts";
import { eventually, isRunning, misbehaving, NODE_PORT, pidsIn, ROOT, scratch, starterWith } from "./support.ts";
import { KCP, MODES } from "./zoo/changed.ts";
import { DELIVERY } from "./zoo/faulty.ts";

const CONFIG = { seed: 1, lossRate: 0, rttMs: 60, jitterMs: 0, rtoFactor: 2, count: 2, intervalMs: 1 };

describe.concurrent("an open port", () => {
  test.each([false, true])("answers the four functions, with batch %s", async (batch) => {
    const port = await openPort({ command: NODE_PORT, batch });
    const samples = [4, 1, 7];
    expect(
      await Promise.all([
        port.simulate(CONFIG, 1),
        port.percentile(samples, 1),
        port.mean(samples),
        port.summarize(samples),
      ]),
    ).toEqual([Float64Array.of(30, 30), 1, 4, { p50: 4, p99: 7, max: 7, mean: 4 }]);
    await port.close();
    await expect(port.mean(samples)).rejects.toThrow("closed");
  });

  test("takes further keys of a config, gives further keys of a summary, and may drop messages", async () => {
    const port = await openPort({ command: starterWith(KCP.edits) });
    // Seed 2 loses the first message four times at 0.5, and not the second. It waits 1, 2, 2 and 2 timeouts of 120.
    const lossy = { ...CONFIG, seed: 2, lossRate: 0.5, streams: 9 };
    expect([...(await port.simulate({ ...lossy, MaxBackoff: 2 }, 2))]).toEqual([870, 30]);
    expect([...(await port.simulate({ ...lossy, maxAttempts: 4 }, 2))]).toEqual([30]);
    expect(await port.summarize([4, 1, 7])).toEqual({ p50: 4, p90: 7, p99: 7, max: 7, mean: 4 });
    await expect(port.simulate({ ...lossy, maxBackof: 2 }, 2)).rejects.toThrow(
      /"maxBackof".*lists maxBackoff, maxAttempts/,
    );
    await expect(port.simulate({ ...lossy, maxBackoff: [Number.NaN] }, 2)).rejects.toThrow(
      "a value that JSON can hold",
    );
    await port.close();
  });

  test("takes a string and a list", async () => {
    const port = await openPort({ command: starterWith(MODES.edits) });
    // The first message waits 1, 3, 3 and 3 round trips.
    const config = { ...CONFIG, seed: 2, lossRate: 0.5, mode: "fast", backoff: [1, 3] };
    expect([...(await port.simulate(config, 2))]).toEqual([630, 30]);
    await port.close();
  });

  test("that does not answer `fields` takes no further key", async () => {
    const port = await openPort({ command: misbehaving("polite", "/dev/null") });
    await expect(port.simulate({ ...CONFIG, maxBackoff: 2 }, 1)).rejects.toThrow("does not answer `fields`");
    await port.close();
  });

  test("is held to the laws", async () => {
    const port = await openPort({ command: starterWith([DELIVERY, "arrival"]) });
    const fails = async (id) => (await fc.check(laws[id].property(port), { seed: 1, endOnFailure: true })).failed;
    expect([await fails("repeatable"), await fails("stream-order")]).toEqual([false, true]);
    await port.close();
  });

  test("that crashes rejects with the request and its output, and goes on", async () => {
    const port = await openPort({ command: misbehaving("crashing") });
    await expect(port.mean([])).rejects.toThrow(/exited with status 3.*\nrequest: mean\n.*\| panic/s);
    expect(await port.mean([1, 3])).toBe(2);
    await port.close();
  });

  test("that fails as it exits rejects its close", async () => {
    await expect((await openPort({ command: misbehaving("grumpy") })).close()).rejects.toThrow("leak of 8 bytes");
  });

  test("refuses a bad request, and a bad call", async () => {
    const port = await openPort({ command: NODE_PORT });
    await expect(port.simulate({ ...CONFIG, count: -1 }, 1)).rejects.toThrow("count must be");
    await expect(port.mean(port.simulate(CONFIG, 1))).rejects.toThrow(/samples must be an array.*Promise/);
    for (const lossRate of [1, 1 - 2 ** -53, Number.NaN]) {
      await expect(port.simulate({ ...CONFIG, lossRate }, 1)).rejects.toThrow("lossRate must be");
    }
    await port.close();
    await expect(openPort({ command: ["holcheck-no-such-program"] })).rejects.toThrow("was not found");
    await expect(openPort({ command: NODE_PORT, depth: "quick" })).rejects.toThrow("an option must be one of");
  });

  test("that is never closed lets the program end, and ends with it", async () => {
    const file = `${scratch()}/pids`;
    const code = `import { openPort } from "${ROOT}/dist/index.js";
      const port = await openPort({ command: ${JSON.stringify(misbehaving("parent", file))} });
      process.stdout.write(String(await port.mean([1, 3])));`;
    const result = spawnSync("node", ["--input-type=module", "-e", code], { encoding: "utf8", timeout: 60_000 });
    expect(result).toMatchObject({ status: 0, stdout: "2" });
    await eventually(() => expect(pidsIn(file).filter(isRunning)).toEqual([]));
  });
});
