import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { recorded } from "../../fixtures/load.ts";
import { BIN, cli, NODE_PORT, ROOT, scratch } from "../support.ts";

const rows = async (options) => JSON.parse((await cli(["simulate", "--format", "json", ...options])).stdout);

describe("holcheck simulate", () => {
  test("gives the numbers that Go gives for the book's table", async () => {
    const expected = [0.05, 0.2].flatMap((lossRate) =>
      [1, 4, 16, 600].map((streams) => {
        const [p50, p99, max, mean] = recorded("book", `loss ${lossRate}, streams ${streams}: summary`);
        const [p90] = recorded("book", `loss ${lossRate}, streams ${streams}: P90`);
        return { seed: "42", lossRate, streams, p50, p90, p99, max, mean };
      }),
    );
    expect(await rows([])).toMatchObject(expected);
    expect((await cli("simulate")).stdout).toContain("      1  36.7  120.1  159.3  277.2  51.2\n");
  });

  test("writes the same as CSV", async () => {
    const [header, first] = (await cli("simulate --format csv")).stdout.split("\n");
    const [row] = await rows([]);
    expect([header, first]).toEqual([Object.keys(row).join(), Object.values(row).join()]);
  });

  test.each([
    ["--loss", "lossRate", 0.07, ["7%", "7 %", "0.07", ".07", "7e-2", "７％", " 7%\u00a0", "7%,"]],
    ["--rtt", "rttMs", 60, ["60", "60ms", "60 MS", "0.06s", "60000us", "60000µs", "+60."]],
    ["--interval", "intervalMs", 20, ["20ms", "50Hz"]],
    ["--jitter", "jitterMs", -5, ["-5", "−5ms"]],
    ["--rto-factor", "rtoFactor", 1.5, ["1.5", "1.5x", "1.5×"]],
    ["--count", "count", 2000, ["2000", "2k", "2e3", "2,000", "2_000", "2 000"]],
    ["--seed", "seed", "9223372036854775807", ["9223372036854775807", "0x7FFFFFFFFFFFFFFF"]],
  ])("reads %s as people type it", async (option, field, value, spellings) => {
    for (const spelling of spellings) expect((await rows([`${option}=${spelling}`]))[0][field]).toBe(value);
  });

  test("gives a row for every combination of the lists", async () => {
    const table = await rows(["--loss", "1%, 5%", "--streams", "1,4", "--streams", "16", "--rtt", "30,60"]);
    expect(new Set(table.map(({ lossRate, streams, rttMs }) => `${lossRate} ${streams} ${rttMs}`)).size).toBe(12);
  });

  test("plots the book's picture as it stands in the docs", async () => {
    const file = `${scratch()}/book.svg`;
    await cli(["simulate", "--plot", file]);
    expect(readFileSync(file, "utf8")).toBe(readFileSync(`${ROOT}/docs/book.svg`, "utf8"));
  });

  test("plots a run in which every delay is 0", async () => {
    const file = `${scratch()}/flat.svg`;
    await cli(["simulate", "--plot", file, "--rtt", "0", "--jitter", "0", "--count", "1"]);
    expect(readFileSync(file, "utf8")).not.toMatch(/NaN|Infinity/);
  });

  test("takes a closed pipe calmly, and puts no colour in one", () => {
    const seeds = Array.from({ length: 500 }, (_, i) => i + 10).join();
    const piped = spawnSync("bash", ["-c", `set -o pipefail; node ${BIN} simulate --seed ${seeds} | head -1`], {
      encoding: "utf8",
    });
    expect(piped).toMatchObject({ status: 0, stderr: "" });
    const env = { ...process.env, CI: "true" };
    expect(
      spawnSync("node", [BIN, "check", "--only", "state/samples", "--", ...NODE_PORT], { env, encoding: "utf8" })
        .stdout,
    ).toMatch(/^exact/);
  });
});
