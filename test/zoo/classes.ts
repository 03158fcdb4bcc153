// Reads the classes off a request, by bounds of its own. Each input gives a list, since a request may fit several or none.
const inRange = (x, ranges) => Object.keys(ranges).filter((name) => x >= ranges[name][0] && x <= ranges[name][1]);
const TINY = Number.MIN_VALUE;
const SIZES = { thousands: [2048, Infinity], hundreds: [100, 2047], tens: [10, 99], "a few": [1, 9] };

/** Each guard, and the input whose class it replaces. */
export const GUARD_CLASSES = { streams: "streams", factor: "factor", jitter: "jitter" };

export function classesOfRun({ lossRate, rttMs, jitterMs, rtoFactor, count, intervalMs, streams }) {
  const trip = rttMs / 2;
  const against = (time) =>
    inRange(time / trip, { none: [0, 0], "far below": [TINY, 0.1], near: [0.2, 5], "far above": [20, Infinity] });
  const times = [rttMs, jitterMs, intervalMs].filter((time) => time > 0);
  const isWhole = times.every(Number.isInteger);
  const end =
    count * intervalMs +
    Math.max(jitterMs, 0) +
    rttMs * (1 + (lossRate > 0 ? (20 * Math.abs(rtoFactor || 2)) / (1 - lossRate) : 0));
  return {
    count: inRange(count, SIZES),
    loss: inRange(lossRate, {
      none: [0, 0],
      tiny: [TINY, 1e-6],
      light: [0.001, 0.1],
      heavy: [0.25, 0.85],
      "nearly 1": [0.9, 1],
    }),
    jitter: against(jitterMs),
    interval: against(intervalMs),
    streams: inRange(streams, {
      one: [1, 1],
      "a few": [2, 8],
      many: [64, Infinity],
      "one each or more": [count, Infinity],
    }),
    factor: inRange(rtoFactor, { "below 1": [TINY, 0.99], usual: [1, 4], large: [8, Infinity] }),
    // The smallest clock with whole times is one whose least time is about 1. A guard may have replaced that time.
    clock: [
      ...(Math.min(...times) < (isWhole ? 200 : 0.001) ? ["small"] : []),
      ...(rttMs >= 10 && rttMs < 1e8 ? ["usual"] : []),
      ...(end > 1e7 ? ["large"] : []),
    ],
    times: [isWhole ? "whole" : "fractional"],
    guard: [streams < 1 && "streams", rtoFactor <= 0 && "factor", jitterMs < 0 && "jitter"],
  };
}

export function classesOfSamples({ samples, p }) {
  const falls = samples.filter((x, i) => x < samples[i - 1]).length;
  const rises = samples.filter((x, i) => x > samples[i - 1]).length;
  const distinct = new Set(samples).size;
  const shapes = {
    equal: distinct === 1,
    "few values": distinct > 1 && distinct <= 5,
    sorted: falls === 0 && rises > 0,
    "nearly sorted": falls > 0 && falls <= 2 + samples.length / 100,
    "stray first": falls === 1 && samples[0] > samples[1] && samples[0] >= samples.at(-1),
    "stray last": falls === 1 && samples.at(-1) < samples.at(-2) && samples.at(-1) <= samples[0],
    reversed: rises === 0 && falls > 0,
    shuffled: falls > samples.length / 5 && rises > samples.length / 5 && distinct > samples.length / 2,
  };
  const [hasPositive, hasNegative] = [samples.some((x) => x > 0), samples.some((x) => x < 0)];
  return {
    size: inRange(samples.length, SIZES),
    shape: Object.keys(shapes).filter((name) => shapes[name]),
    // Equal samples cannot have both signs, so they stand for that class as well.
    sign: [
      hasPositive && !hasNegative && "positive",
      hasNegative && !hasPositive && "negative",
      (distinct === 1 || (hasPositive && hasNegative)) && "mixed",
    ],
    p: inRange(p, { low: [TINY, 10], middle: [40, 60], high: [90, 100] }),
    values: [samples.every(Number.isInteger) ? "whole" : "fractional"],
  };
}

/** Every way to take `size` inputs and one class of each, as lists of [input, class]. */
export function combinations(classes, size, inputs = Object.keys(classes)) {
  if (size === 0) return [[]];
  return inputs.flatMap((input, i) =>
    classes[input].flatMap((one) =>
      combinations(classes, size - 1, inputs.slice(i + 1)).map((rest) => [[input, one], ...rest]),
    ),
  );
}
