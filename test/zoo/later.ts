// Twenty more faulty ports, written once the checker was finished. docs/measurements.md has how they did at first try.
import { ARRIVAL, DELIVERY, JITTER, LOOP, MEAN, PICK, RANK, SEED, SENT, SORT, STREAM, TIMEOUT } from "./faulty.ts";

const fault = (name, ...edits) => ({ name, cause: null, edits });

export const LATER = [
  fault("caps its timeout at a minute", TIMEOUT, `Math.min(${TIMEOUT}, 60000)`),
  fault("adds jitter to its timeout", LOOP, "while (draw() < lossRate) attempt += timeout + Math.max(jitterMs, 0);"),
  fault(
    "retransmits fast after three later sends",
    LOOP,
    "while (draw() < lossRate) attempt += streams === 1 && intervalMs > 0 ? Math.min(timeout, rttMs + 3 * intervalMs) : timeout;",
  ),
  fault("looks back over 1,024 messages at most", DELIVERY, `Math.max(streams, 1) > 1024 ? arrival : ${DELIVERY}`),
  fault(
    "takes a delivery at time 0 for none",
    "lastDelivery.get(stream) ?? -Infinity",
    "(lastDelivery.get(stream) > sent + rttMs ? lastDelivery.get(stream) : -Infinity)",
  ),
  fault(
    "rounds the streams up to a power of two when there are many",
    STREAM,
    "i % (streams > 100 ? 2 ** Math.ceil(Math.log2(streams)) : Math.max(streams, 1))",
  ),
  fault(
    "skips ordering where the interval exceeds the timeout",
    DELIVERY,
    `intervalMs > timeout + jitterMs ? arrival : ${DELIVERY}`,
  ),
  fault("treats an interval of 0 as 1", SENT, "const sent = i * (intervalMs || 1);"),
  fault(
    "keeps whole send times in an int32",
    SENT,
    "const sent = Number.isInteger(intervalMs) ? Math.imul(i, intervalMs) : i * intervalMs;",
  ),
  fault(
    "sends retransmissions on the next tick",
    LOOP,
    "while (draw() < lossRate) attempt = intervalMs > 0 ? Math.ceil((attempt + timeout) / intervalMs) * intervalMs : attempt + timeout;",
  ),
  fault(
    "has whole jitter where its limit is whole",
    "draw() * jitterMs",
    "(Number.isInteger(jitterMs) && jitterMs > 1000 ? Math.floor(draw() * jitterMs) : draw() * jitterMs)",
  ),
  fault(
    "drops the tail of an unrolled loop",
    SENT,
    `if (count > 256 && i >= count - (count % 4)) { delays.push(rttMs / 2); continue; } ${SENT}`,
  ),
  fault("has a shortcut for an RTT of 0 that forgets jitter", ARRIVAL, `rttMs === 0 ? attempt : ${ARRIVAL}`),
  fault(
    "shares one jitter among the messages of a burst",
    JITTER,
    `jitterMs > 0 ? (intervalMs === 0 && i > 0 ? (draw(), delays[0] % jitterMs) : draw() * jitterMs) : 0`,
  ),
  fault(
    "looks at the ends to see whether samples are sorted",
    SORT,
    `samples.length > 50 && samples[0] <= samples[1] && samples[1] <= samples[2] && samples[2] <= samples[3] && samples[3] <= samples[4] && samples[4] <= samples[5] && samples[5] <= samples[6] && samples[6] <= samples[7] ? Float64Array.from(samples) : ${SORT}`,
  ),
  fault(
    "counts whole samples into buckets from 0",
    SORT,
    `(samples.length > 500 && samples.every(Number.isInteger) ? Float64Array.from(samples, (x) => Math.max(x, 0)) : Float64Array.from(samples)).sort()`,
  ),
  fault("takes the maximum for any p from 99.9", PICK, `p >= 99.9 ? sorted[sorted.length - 1] : ${PICK}`),
  fault("works out the rank in an int16", RANK, `(${RANK} << 16) >> 16`),
  fault(
    "averages the means of blocks of 1,000",
    MEAN,
    "((means) => means.reduce((a, b) => a + b) / means.length)(Array.from({ length: Math.ceil(samples.length / 1000) }, (_, k) => ((part) => part.reduce((a, b) => a + b, 0) / part.length)(samples.slice(1000 * k, 1000 * k + 1000))))",
  ),
  fault("takes a seed of 2^31 - 1 for no randomness", SEED, `BigInt(seed) === 2147483647n ? () => 0.99999 : ${SEED}`),
];
