// Faulty ports. `cause` is the name that the checker should give, or null where its catalogue has none.
// `needs` lists what a fault needs in order to show: see `canShow`.
export const SEED = "draws(seed)";
export const LOOP = "while (draw() < lossRate) attempt += timeout;";
export const JITTER = "jitterMs > 0 ? draw() * jitterMs : 0";
export const TIMEOUT = "(rtoFactor > 0 ? rtoFactor : 2) * rttMs";
export const ARRIVAL = "attempt + rttMs / 2 + jitter";
export const SENT = "const sent = i * intervalMs;";
export const STREAM = "i % Math.max(streams, 1)";
export const DELIVERY = "Math.max(arrival, lastDelivery.get(stream) ?? -Infinity)";
export const RANK = "Math.ceil((p / 100) * sorted.length)";
export const SORT = "Float64Array.from(samples).sort()";
export const PICK = "sorted[Math.min(Math.max(rank, 1), sorted.length) - 1]";
export const MEAN = "samples.reduce((sum, x) => sum + x, 0) / samples.length";
const PUSH = "delays.push(delivery - sent);";
const RETURN = "return delays;";
const cached = (key) => [RETURN, `return (kept[[${key}]] ??= delays).slice();`];

const fault = (name, cause, ...edits) => ({ name, cause, edits });
const needing = (need, ...args) => ({ ...fault(...args), needs: [need].flat() });

/** Whether a fault can show in a port of this kind, at this depth. */
export function canShow({ needs = [] }, kind, depth = "normal") {
  const has = {
    "Go's draws": kind.generator === "go",
    "known draws": kind.random !== false,
    size: depth !== "quick",
    "size or Go's draws": depth !== "quick" || kind.generator === "go",
  };
  return needs.every((need) => has[need]);
}

export const FAULTY = [
  fault("never blocks", "no-blocking", DELIVERY, "arrival"),
  fault("has one stream", "streams-ignored", STREAM, "0"),
  fault("remembers arrivals", "blocks-on-arrival", "set(stream, delivery)", "set(stream, arrival)"),
  fault(
    "remembers delays",
    "blocks-on-delay",
    "set(stream, delivery)",
    "set(stream, delivery + Math.max(streams, 1) * intervalMs)",
  ),
  fault(
    "fills streams one by one",
    "streams-in-blocks",
    STREAM,
    "Math.floor(i / Math.ceil(count / Math.max(streams, 1)))",
  ),
  fault("backs off", "backoff", LOOP, "for (let t = timeout; draw() < lossRate; t *= 2) attempt += t;"),
  fault(
    "gives up after ten tries",
    "retry-limit",
    LOOP,
    "for (let k = 0; k < 10 && draw() < lossRate; k++) attempt += timeout;",
  ),
  fault("retransmits once", "retry-limit", LOOP, "if (draw() < lossRate) attempt += timeout;"),
  fault(
    "gives up after a thousand tries",
    "retry-limit",
    LOOP,
    "for (let k = 0; draw() < lossRate && k < 1000; k++) attempt += timeout;",
  ),
  fault("times out on the one-way time", "timeout-formula", TIMEOUT, `${TIMEOUT} / 2`),
  fault("has TCP's least timeout", "timeout-floor", TIMEOUT, `Math.max(${TIMEOUT}, 200)`),
  fault("ignores the factor", "factor-ignored", TIMEOUT, "2 * rttMs"),
  fault("travels the round trip", "full-rtt", "rttMs / 2", "rttMs"),
  fault("halves the round trip in integers", "whole-milliseconds", "rttMs / 2", "Math.floor(rttMs / 2)"),
  fault("has jitter of both signs", "jitter-centred", "draw() * jitterMs", "(2 * draw() - 1) * jitterMs"),
  fault("returns delivery times", "delivery-time", PUSH, "delays.push(delivery);"),
  fault("reads loss as a percentage", "loss-as-percent", "draw() < lossRate", "100 * draw() < lossRate"),
  // On a port's own generator this is a threshold that is off by one step, which is no bug.
  needing("Go's draws", "loses a tie", "loss-tie", "draw() < lossRate", "draw() <= lossRate"),
  fault(
    "reuses the loss draw",
    "jitter-reuses-draw",
    LOOP,
    "let u; while ((u = draw()) < lossRate) attempt += timeout;",
    "draw() * jitterMs",
    "u * jitterMs",
  ),
  fault("has no guard for streams", "streams-guard", STREAM, "streams < 1 ? i : i % streams"),
  fault(
    "divides by zero streams",
    "streams-guard",
    SENT,
    `${SENT} if (streams === 0) throw new Error("division by zero");`,
  ),
  fault("guards only a negative factor", "factor-guard", "rtoFactor > 0", "rtoFactor >= 0"),
  fault("guards only a zero factor", "factor-guard", "rtoFactor > 0", "rtoFactor !== 0"),
  fault("applies negative jitter", "jitter-guard", "jitterMs > 0", "jitterMs !== 0"),
  fault("computes in float32", "float32", PUSH, "delays.push(Math.fround(Math.fround(delivery) - Math.fround(sent)));"),
  fault(
    "prints 20 decimals",
    "fixed-decimals",
    "delivery - sent",
    "+(delivery - sent).toFixed(20)",
    PICK,
    `+${PICK}.toFixed(20)`,
    MEAN,
    `+(${MEAN}).toFixed(20)`,
  ),
  fault("seeds once", "generator-kept", SEED, `(kept.draw ??= ${SEED})`),
  fault("keeps its streams", "streams-kept", "new Map()", "(kept.last ??= new Map())"),
  fault("ignores the seed", "seed-ignored", SEED, "goRandom(42n)"),
  fault(
    "caches without the streams",
    "stale-answer",
    ...cached("seed, lossRate, rttMs, jitterMs, rtoFactor, count, intervalMs"),
  ),
  fault(
    "caches without the loss",
    "stale-answer",
    ...cached("seed, streams, rttMs, jitterMs, rtoFactor, count, intervalMs"),
  ),
  fault("indexes by the floor", "rank-floor-plus-one", RANK, "Math.floor((p * sorted.length) / 100) + 1"),
  fault("rounds the rank", "rank-not-ceiling", RANK, "Math.round((p / 100) * sorted.length)"),
  fault("scales by n - 1", "rank-over-n-minus-one", RANK, "Math.floor((p / 100) * (sorted.length - 1)) + 1"),
  fault(
    "interpolates",
    "interpolated",
    PICK,
    "((at) => sorted[Math.floor(at)] * (1 - (at % 1)) + sorted[Math.ceil(at)] * (at % 1))(Math.min(Math.max(p / 100, 0), 1) * (sorted.length - 1))",
  ),
  fault("takes p as an int", "p-as-integer", RANK, "Math.ceil(((p | 0) / 100) * sorted.length)"),
  fault("sorts as text", "sorted-as-text", SORT, "Array.from(samples).sort()"),
  fault("sorts in place", "changes-input", SORT, "samples.sort((a, b) => a - b)"),
  fault("runs off the end", "rank-guard", PICK, "sorted[Math.max(rank, 1) - 1]"),
  fault("runs off the start", "rank-guard", PICK, "sorted.at(Math.min(rank, sorted.length) - 1) ?? 0"),
  fault("has no mean of nothing", "no-samples", "samples.length === 0 ? 0 : ", ""),
  fault("divides by n - 1", "mean-n-minus-one", MEAN, "samples.reduce((sum, x) => sum + x, 0) / (samples.length - 1)"),
  fault("sums in float32", "float32", "sum + x", "Math.fround(sum + x)"),
  fault(
    "finds the maximum from 0",
    "max-from-zero",
    "percentile(samples, 100)",
    "samples.reduce((a, b) => Math.max(a, b), 0)",
  ),

  fault("numbers streams in a byte", null, STREAM, `(${STREAM}) & 255`),
  needing("size", "numbers streams in 16 bits", null, STREAM, `(${STREAM}) & 65535`),
  fault("has at most 64 streams", null, "Math.max(streams, 1)", "Math.min(Math.max(streams, 1), 64)"),
  fault("masks in place of a remainder", null, STREAM, "i & (Math.max(streams, 1) - 1)"),
  needing("size", "counts messages in 16 bits", null, SENT, "const sent = (i & 65535) * intervalMs;"),
  fault("forgets streams every 4096 messages", null, SENT, `${SENT} if (i % 4096 === 0) lastDelivery.clear();`),
  fault(
    "delivers a tick after the last",
    null,
    DELIVERY,
    "Math.max(arrival, (lastDelivery.get(stream) ?? -Infinity) + 1e-6)",
  ),
  fault("never blocks the last message", null, DELIVERY, `i === count - 1 ? arrival : ${DELIVERY}`),
  fault("skips ordering without loss", null, DELIVERY, `lossRate === 0 ? arrival : ${DELIVERY}`),
  fault("caps delays at a minute", null, PUSH, "delays.push(Math.min(delivery - sent, 60000));"),
  fault("rounds delays to nanoseconds", null, PUSH, "delays.push(Number((delivery - sent).toFixed(6)));"),
  fault("wraps its clock at 2^32", null, SENT, "const sent = (i * intervalMs) % 2 ** 32;"),
  fault(
    "counts retries in a byte",
    null,
    LOOP,
    "let k = 0; while (draw() < lossRate) k = (k + 1) & 255; attempt += k * timeout;",
  ),
  fault("clamps loss at 0.99", null, "draw() < lossRate", "draw() < Math.min(lossRate, 0.99)"),
  needing(
    "size or Go's draws",
    "loses a point too much",
    null,
    "draw() < lossRate",
    "draw() < lossRate + 0.01 * (lossRate > 0.1 && lossRate < 0.9)",
  ),
  fault("rounds loss to whole percents", null, "draw() < lossRate", "draw() < Math.floor(lossRate * 100) / 100"),
  needing(
    ["known draws", "size or Go's draws"],
    "holds loss in a float32",
    null,
    "draw() < lossRate",
    "draw() < Math.fround(lossRate)",
  ),
  fault(
    "loses retransmissions less often",
    null,
    LOOP,
    "for (let l = lossRate; draw() < l; l *= 0.9) attempt += timeout;",
  ),
  fault("clamps jitter to the one-way time", null, "draw() * jitterMs", "draw() * Math.min(jitterMs, rttMs / 2)"),
  fault(
    "has bell-shaped jitter",
    null,
    "draw() * jitterMs",
    "(0.5 + Math.sqrt(-Math.log(1 - draw())) * Math.cos(7 * draw()) / 4) * jitterMs",
  ),
  fault("has jitter a tenth short", null, "draw() * jitterMs", "draw() * jitterMs * 0.9"),
  fault("has no jitter on retransmissions", null, "draw() * jitterMs", "draw() * (attempt === sent ? jitterMs : 0)"),
  fault("takes tiny jitter for none", null, "jitterMs > 0", "jitterMs > 1e-6"),
  fault("takes a factor below 1 for 2", null, "rtoFactor > 0", "rtoFactor >= 1"),
  needing(
    "size",
    "starts its generator over",
    null,
    "const draw =",
    "let draw =",
    SENT,
    `${SENT} if (i % 20000 === 0) draw = ${SEED};`,
  ),
  fault("uses each draw twice", null, SEED, `((next, n, u) => () => (n++ % 2 ? u : (u = next())))(${SEED}, 0)`),
  needing("size", "overflows a buffer of 2^15", null, RETURN, "return delays.slice(0, 32768);"),
  needing(
    "size",
    "wears out",
    null,
    RETURN,
    "kept.n = (kept.n ?? 0) + 1; return kept.n > 500 ? delays.map((d) => d + 1) : delays;",
  ),
  fault("takes a millionth off the rank", null, RANK, "Math.ceil((p / 100) * sorted.length - 1e-6)"),
  fault("sorts by whole differences", null, SORT, "Array.from(samples).sort((a, b) => Math.trunc(a - b))"),
  fault("sorts by size", null, SORT, "Array.from(samples).sort((a, b) => Math.abs(a) - Math.abs(b))"),
  needing("size", "ranks only 2^16 samples", null, SORT, "Float64Array.from(samples).slice(0, 65536).sort()"),
  fault(
    "leaves zeros out of the mean",
    null,
    MEAN,
    "samples.reduce((sum, x) => sum + x, 0) / (samples.filter(Boolean).length || 1)",
  ),
  fault("summarises P95", null, "percentile(samples, 99)", "percentile(samples, 95)"),
  fault(
    "averages the two middles",
    null,
    "percentile(samples, 50)",
    "(percentile(samples, 50) + percentile(samples, 50.0001)) / 2",
  ),

  // Faults that other draws must not excuse.
  fault("never loses its first message", null, LOOP, "while (i > 0 && draw() < lossRate) attempt += timeout;"),
  fault("gives its second message no jitter", null, JITTER, "jitterMs > 0 && i !== 1 ? draw() * jitterMs : 0"),
  fault(
    "has other draws and one stream for wide seeds",
    null,
    SEED,
    "goRandom(BigInt(seed) > 2n ** 40n ? BigInt(seed) >> 1n : BigInt(seed))",
    STREAM,
    `seed > 2 ** 40 ? 0 : ${STREAM}`,
  ),
  fault(
    "has other draws and too little loss for negative seeds",
    null,
    SEED,
    "goRandom(seed < 0 ? BigInt.asUintN(62, BigInt(seed)) : BigInt(seed))",
    "draw() < lossRate",
    "draw() < (seed < 0 ? lossRate / 2 : lossRate)",
  ),
  fault("refuses negative seeds", "seed-refused", SEED, `seed < 0 ? missing() : ${SEED}`),
  fault(
    "repeats every third jitter five messages on",
    null,
    "const delays = [];",
    "const delays = [], drawn = [];",
    "draw() * jitterMs",
    "(drawn[i] = i % 3 === 0 && i >= 50 ? drawn[i - 5] : draw()) * jitterMs",
  ),

  // Faults behind two or three conditions.
  fault(
    "skips ordering with no loss on many streams",
    null,
    DELIVERY,
    `lossRate === 0 && streams > 32 ? arrival : ${DELIVERY}`,
  ),
  fault(
    "takes negative jitter in long runs",
    "jitter-guard",
    JITTER,
    `jitterMs < 0 && count > 3000 ? jitterMs : ${JITTER}`,
  ),
  needing(
    "Go's draws",
    "takes loss below a millionth for none",
    null,
    "draw() < lossRate",
    "draw() < (lossRate < 1e-6 ? 0 : lossRate)",
  ),
  needing(
    "size",
    "forgets streams every 2^17 messages",
    null,
    SENT,
    `${SENT} if (i % 131072 === 0) lastDelivery.clear();`,
  ),
  fault(
    "sorts thousands of samples by their size",
    null,
    SORT,
    `samples.length > 2000 ? Float64Array.from(samples).sort((a, b) => Math.abs(a) - Math.abs(b)) : ${SORT}`,
  ),
  needing(
    "size",
    "recurses on equal samples",
    null,
    SORT,
    `samples.length > 15000 && samples[0] === samples[1] && samples[1] === samples[2] ? missing() : ${SORT}`,
  ),
];
