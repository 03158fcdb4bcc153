// Right ports, and the verdict that each has earned.
import { ARRIVAL, DELIVERY, JITTER, LOOP, MEAN, RANK, SEED, SENT } from "./faulty.ts";

const right = (name, verdict, cause, kind, ...edits) => ({ name, verdict, cause, kind, edits });
const go = { generator: "go" };
const silent = (generator) => ({ generator, random: false });

const KAHAN = `(() => {
  let sum = 0, lost = 0;
  for (const x of samples) { const next = sum + x; lost += Math.abs(sum) >= Math.abs(x) ? sum - next + x : x - next + sum; sum = next; }
  return (sum + lost) / samples.length;
})()`;

const GEOMETRIC = "attempt += Math.floor(Math.log(1 - draw()) / Math.log(lossRate)) * timeout;";

/** Spends its draws in the order of simulated time, so that they depend on the timeout and the interval. */
const EVENTS = `const through = [];
  for (let next = 0, head = 0, again = []; next < count || head < again.length; ) {
    const fresh = head === again.length || (next < count && next * intervalMs <= again[head][1]);
    const [id, time] = fresh ? [next, next++ * intervalMs] : again[head++];
    if (draw() < lossRate) again.push([id, time + timeout]);
    else through[id] = [time, ${JITTER}];
  }
  const delays = [];`;

export const RIGHT = [
  right("the starter", "exact", null, go),
  right("the starter without `random`", "exact", null, silent("go")),
  right("regrouped", "close", null, go, ARRIVAL, "attempt + (rttMs / 2 + jitter)"),
  right(
    "timeouts multiplied",
    "close",
    null,
    go,
    LOOP,
    "let k = 0; while (draw() < lossRate) k++; attempt += k * timeout;",
  ),
  right(
    "a running clock",
    "close",
    null,
    go,
    "const delays = [];",
    "const delays = []; let clock = 0;",
    SENT,
    "const sent = clock; clock += intervalMs;",
  ),
  right(
    "no clock",
    "close",
    null,
    go,
    SENT,
    "const sent = 0;",
    DELIVERY,
    "Math.max(arrival, (lastDelivery.get(stream) ?? -Infinity) - Math.max(streams, 1) * intervalMs)",
  ),
  right("draws cut to 53 bits", "close", null, silent("go53")),
  right("a compensated mean", "close", null, go, MEAN, KAHAN),
  right("a running mean", "close", null, go, MEAN, "samples.reduce((m, x, i) => m + (x - m) / (i + 1), 0)"),
  right("the textbook rank", "close", "rank-rounding", go, RANK, "Math.ceil((p * sorted.length) / 100)"),
  right("an epsilon off the rank", "close", "rank-rounding", go, RANK, "Math.ceil((p / 100) * sorted.length - 1e-9)"),
  right("a clock that starts one interval late", "close", null, go, SENT, "const sent = (i + 1) * intervalMs;"),
  right("a clock that starts at 1000", "close", null, go, SENT, "const sent = 1000 + i * intervalMs;"),
  right("a clock in Unix time", "close", null, go, SENT, "const sent = 1.7e12 + i * intervalMs;"),
  right(
    "rounding that changes once the port is warm",
    "close",
    null,
    go,
    ARRIVAL,
    `(kept.n = (kept.n ?? 0) + 1) % 77 < 40 ? ${ARRIVAL} : attempt + (rttMs / 2 + jitter)`,
  ),
  right(
    "a mean that changes once the port is warm",
    "close",
    null,
    go,
    MEAN,
    `(kept.m = (kept.m ?? 0) + 1) % 3 ? ${MEAN} : ${MEAN.replace("reduce", "reduceRight")}`,
  ),
  right("loss in percent on both sides", "close", null, go, "draw() < lossRate", "100 * draw() < 100 * lossRate"),
  // None of the few ties of a quick check rounds this way.
  {
    ...right("loss taken from 1 on both sides", "close", null, go, "draw() < lossRate", "1 - draw() > 1 - lossRate"),
    depth: "normal",
  },
  right("Go's draws in blocks, with a few left over", "equivalent", null, { generator: "goInBlocks" }),
  right("the same without `random`", "equivalent", null, silent("goInBlocks")),
  right("nearly Go's draws on negative seeds", "equivalent", null, { generator: "goSkewedBelowZero" }),
  right("a 32-bit seed", "equivalent", "seed-32-bits", silent("go"), SEED, "goRandom(BigInt.asIntN(32, BigInt(seed)))"),
  right(
    "a seed read as a float",
    "equivalent",
    "seed-as-float",
    silent("go"),
    SEED,
    "goRandom(BigInt(Number(seed)) % 2147483647n)",
  ),
  right("jitter always drawn", "equivalent", "jitter-always-drawn", go, JITTER, "draw() * Math.max(jitterMs, 0)"),
  right(
    "jitter drawn first",
    "equivalent",
    "jitter-drawn-first",
    go,
    `const jitter = ${JITTER};`,
    "",
    SENT,
    `${SENT} const jitter = ${JITTER};`,
  ),
  right(
    "no draw at loss 0",
    "equivalent",
    "loss-draw-skipped",
    go,
    "draw() < lossRate",
    "lossRate > 0 && draw() < lossRate",
  ),
  right("a 32-bit seed, and `random` to match", "equivalent", "seed-32-bits", { generator: "go32" }),
  right("Go's top 24 bits", "equivalent", null, { generator: "go24" }),
  right("Go's top 24 bits, without `random`", "equivalent", null, silent("go24")),
  right(
    "its own clock and generator",
    "equivalent",
    null,
    silent("mulberry"),
    SENT,
    "const sent = 5000 + i * intervalMs;",
  ),
  right(
    "a threshold one step up",
    "equivalent",
    null,
    { generator: "rand15" },
    "draw() < lossRate",
    "lossRate > 0 && draw() <= lossRate",
  ),
  right(
    "a threshold cut to 32 bits",
    "equivalent",
    null,
    { generator: "mulberry" },
    "draw() < lossRate",
    "draw() < Math.floor(lossRate * 2 ** 32) / 2 ** 32",
  ),
  ...["go", "mulberry"].flatMap((generator) => [
    right(
      `${generator}, with geometric losses at heavy loss`,
      "equivalent",
      null,
      { generator },
      LOOP,
      `if (lossRate > 0.7) { ${GEOMETRIC} } else ${LOOP}`,
    ),
    right(
      `${generator}, with another seed for long runs`,
      "equivalent",
      null,
      { generator },
      SEED,
      "goRandom(count > 1000 ? BigInt(seed) ^ 1n : BigInt(seed))",
    ),
  ]),
  right(
    "a new generator for each block",
    "equivalent",
    null,
    { generator: "mulberry" },
    "const draw =",
    "let draw =",
    SENT,
    `${SENT} if (i > 0 && i % 4096 === 0) draw = goRandom(BigInt(Math.floor(draw() * 2 ** 32)));`,
  ),
  right("mulberry32", "equivalent", null, { generator: "mulberry" }),
  right("Mersenne Twister", "equivalent", null, silent("mersenne")),
  right("xorshift128+, badly seeded", "equivalent", null, { generator: "xorshift" }),
  right("minstd", "equivalent", null, silent("minstd")),
  right("a 15-bit rand()", "equivalent", null, { generator: "rand15" }),
  right("geometric losses", "equivalent", null, { generator: "mulberry" }, LOOP, GEOMETRIC),
  right(
    "all jitter drawn first",
    "equivalent",
    null,
    { generator: "mulberry" },
    "const delays = [];",
    "const delays = []; const all = Array.from({ length: count }, draw);",
    "draw() * jitterMs",
    "all[i] * jitterMs",
  ),
  right(
    "event-driven",
    "equivalent",
    null,
    go,
    `const jitter = ${JITTER};`,
    "const jitter = through[i][1];",
    LOOP,
    "attempt = through[i][0];",
    "const delays = [];",
    EVENTS,
  ),
];
