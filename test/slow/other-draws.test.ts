// Ports of a Go that draws more than Float64, each behind an adapter that is left as it is.
import { beforeAll, describe, expect, test } from "vitest";
import { checkPort, goRandom } from "../../src/index.ts";
import { recordOf, scratch } from "../support.ts";
import { build } from "../zoo/build.ts";
import { edit, init } from "./following.ts";
import { changedGo } from "./go.ts";
import { lacks, shell } from "./tools.ts";

/** A strict Go with these fields, in which no message blocks. `delay` computes the delay of one. */
const goWith = (fields, delay, more = "") =>
  changedGo("amd64", [
    [/\tMode .*\n.*\n.*\n/, fields],
    ['"sort"', '"sort"\n"time"'],
    [
      /\/\/ departure gives.*(?=func Percentile)/s,
      `var _ time.Time
      ${more}
      func Simulate(c SimConfig, _ int) (delays []float64) {
        r := rand.New(rand.NewSource(c.Seed))
        for i := 0; i < c.Count; i++ { delay := c.RTTMs; ${delay}; delays = append(delays, delay) }
        return delays
      }\n`,
    ],
  ]);

const simulating = (delayOf) => ({
  simulate(config) {
    const generator = goRandom(config.seed);
    return Array.from({ length: config.count }, () => delayOf(generator, config));
  },
});

describe.skipIf(lacks("go"))("against a Go with an enum, a duration and Intn, a right port passes", () => {
  const options = { only: "simulate" };
  beforeAll(async () => {
    const command = goWith(
      "Mode Mode\nWait time.Duration\n",
      "if c.Mode == FastRetry { delay /= 2 }; delay += float64(r.Intn(1000000007)%7) * float64(c.Wait) / 1e6",
      "type Mode int\nconst (\nNormal Mode = iota\nFastRetry\n)",
    );
    options.reference = (await recordOf(command, ["mode=0,1", "wait=0,2500000"], "--depth quick --only simulate")).file;
  });

  test("in TypeScript, and not with the usual substitute for Intn", async () => {
    const verdictWith = async (intn) => {
      const delayOf = (generator, { rttMs, mode, wait }) =>
        rttMs / (1 + mode) + ((intn(generator, 1_000_000_007) % 7) * wait) / 1e6;
      return (await checkPort({ ...build([]), ...simulating(delayOf) }, options)).verdict;
    };
    expect(await verdictWith((generator, n) => generator.intn(n))).toBe("exact");
    expect(await verdictWith((generator, n) => Math.floor(generator.float64() * n))).toBe("wrong");
  });

  async function passes(language, model, edits, compile, command) {
    const cwd = scratch();
    init(language, cwd, "", ".");
    for (const [from, to] of edits) edit(`${cwd}/${model}`, from, to);
    expect(shell(compile, cwd)).toMatchObject({ status: 0 });
    return (await checkPort({ command, cwd }, options)).passed;
  }

  test.skipIf(lacks("mcs"))("in C#", async () => {
    const edits = [
      ["public struct SimConfig", "public enum Mode { NORMAL, FAST_RETRY } $&"],
      ["int Count;", "$& public Mode Mode; public TimeSpan Wait;"],
      [
        /Func<double> draw =.*(?=return delays;)/s,
        `var random = new GoRandom(config.Seed);
        var delays = new double[config.Count];
        for (int i = 0; i < config.Count; i++) {
          long n = 1000000007, value;
          do value = random.Int63() >> 32; while (value >= (1L << 31) - (1L << 31) % n);
          delays[i] = config.RttMs / (config.Mode == Mode.FAST_RETRY ? 2 : 1) + value % n % 7 * config.Wait.TotalMilliseconds;
        }`,
      ],
    ];
    expect(await passes("csharp", "Model.cs", edits, "mcs -out:port.exe *.cs", ["mono", "port.exe"])).toBe(true);
  });

  test.skipIf(lacks("c++"))("in C++", async () => {
    const edits = [
      ["struct Config", "enum class Mode { normal, fast_retry }; $&"],
      [
        "double interval;\n};",
        `double interval; Mode mode; std::int64_t wait; };
        template <class Field> void further_fields(Config& c, Field field) { field("mode", c.mode); field("wait", c.wait); }`,
      ],
      [
        /const double timeout.*(?=return delays;)/s,
        `std::vector<double> delays(config.count);
        for (double& delay : delays) {
          std::int64_t n = 1000000007, value;
          do value = random.int63() >> 32; while (value >= (1LL << 31) - (1LL << 31) % n);
          delay = config.rtt / (config.mode == Mode::fast_retry ? 2 : 1) + value % n % 7 * config.wait / 1e6;
        }`,
      ],
    ];
    expect(await passes("cpp", "model.hpp", edits, "c++ -std=c++17 -o port adapter.cpp", ["./port"])).toBe(true);
  });
});

test.skipIf(lacks("go"))("a port on goRandom is exact against a Go that takes the other five draws", async () => {
  const command = goWith(
    "",
    `order := r.Perm(4)
    r.Shuffle(4, func(a, b int) { order[a], order[b] = order[b], order[a] })
    delay += float64(order[0]) + float64(r.Int63n(6e18)%9) + r.NormFloat64() + r.ExpFloat64()`,
  );
  const { file: reference } = await recordOf(command, [], "--depth quick --only simulate");
  const port = simulating((generator, { rttMs }) => {
    const order = generator.perm(4);
    generator.shuffle(4, (a, b) => ([order[a], order[b]] = [order[b], order[a]]));
    const whole = order[0] + Number(generator.int63n(6n * 10n ** 18n) % 9n);
    return rttMs + (whole + generator.normFloat64() + generator.expFloat64());
  });
  expect((await checkPort(port, { reference, only: "simulate" })).verdict).toBe("exact");
});
