// The built model beside native Go. Both sides use one method (see main.go), which a timing library could not give.
import { execFileSync } from "node:child_process";
import { percentile, simulate, summarize } from "../dist/index.js";
import { buildGo, HOST } from "../scripts/build-go.ts";
import { BOOK } from "../src/model/config.ts";
import { firstDraws } from "../src/model/go-random.ts";

const TIMING = { rounds: 5, roundMs: 25 };
const COUNTS = [10, 600, 1e4, 1e6];

/** The best mean time a call over a few rounds, in nanoseconds. */
function time(call: (n: number) => unknown): number {
  let best = Infinity;
  let n = 0;
  for (let round = 0; round < TIMING.rounds; round++) {
    const start = performance.now();
    const first = n;
    for (let batch = 1; performance.now() - start < TIMING.roundMs; batch *= 2) {
      for (const end = n + batch; n < end; n++) call(n);
    }
    best = Math.min(best, ((performance.now() - start) * 1e6) / (n - first));
  }
  return best;
}

const ORDERS: Record<string, (count: number, seed: number) => Float64Array> = {
  simulated: (count, seed) => simulate({ ...BOOK, count, seed }, 4),
  random: (count, seed) => firstDraws(seed, count),
  sorted: (count, seed) => firstDraws(seed, count).sort(),
  reversed: (count, seed) => firstDraws(seed, count).sort().reverse(),
  constant: (count) => new Float64Array(count).fill(30.5),
  "few-valued": (count, seed) => simulate({ ...BOOK, count, seed, jitterMs: 0, lossRate: 0.3, intervalMs: 0 }, count),
};

export function benchModel(directory: string): void {
  const program = buildGo(directory, new URL("main.go", import.meta.url), HOST);
  const timeGo = (work: object): number =>
    Number(execFileSync(program.command[0], { input: JSON.stringify({ ...work, ...TIMING }), encoding: "utf8" }));
  const rounded = (ratio: number): number => Number(ratio.toFixed(2));

  console.log(`simulate: times the speed of ${program.go}, by number of messages`);
  const cases = [0, 0.05, 0.5].flatMap((lossRate) =>
    [0, 10].flatMap((jitterMs) =>
      ["1", "4", "each"].flatMap((layout) =>
        COUNTS.map((count) => ({
          row: `loss ${lossRate}, jitter ${jitterMs}, streams ${layout}`,
          config: { ...BOOK, lossRate, jitterMs, count },
          streams: layout === "each" ? count : Number(layout),
        })),
      ),
    ),
  );
  // A new seed for each call, so that no branch predictor learns the run. Go comes after, since starting a process
  // makes this one fault its pages in again.
  const ours = cases.map(({ config, streams }) =>
    time((seed) => {
      config.seed = seed;
      return simulate(config, streams);
    }),
  );
  const rows: Record<string, Record<number, number>> = {};
  for (const [i, { row, config, streams }] of cases.entries()) {
    rows[row] = { ...rows[row], [config.count]: rounded(timeGo({ name: "simulate", config, streams }) / ours[i]) };
  }
  console.table(rows);
  const all = Object.values(rows).flatMap((row) => Object.values(row));
  const geometricMean = Math.exp(all.reduce((sum, ratio) => sum + Math.log(ratio), 0) / all.length);
  console.log(`geometric mean ${rounded(geometricMean)}, worst ${Math.min(...all)}\n`);

  const statistics = { summarize, percentile: (samples: ArrayLike<number>) => percentile(samples, 90) };
  for (const [name, call] of Object.entries(statistics)) {
    console.log(`${name}: times the speed of Go, by number of samples`);
    const table: Record<string, Record<number, number>> = {};
    for (const [order, make] of Object.entries(ORDERS)) {
      table[`${order}, typed`] = {};
      table[`${order}, plain`] = {};
      for (const count of COUNTS) {
        const typed = Array.from({ length: Math.min(64, 1e6 / count) }, (_, i) => make(count, i + 1));
        const plain = typed.map((samples) => Array.from(samples));
        const go = timeGo({ name, sets: plain });
        table[`${order}, typed`][count] = rounded(go / time((n) => call(typed[n % typed.length])));
        table[`${order}, plain`][count] = rounded(go / time((n) => call(plain[n % plain.length])));
      }
    }
    console.table(table);
  }
}
