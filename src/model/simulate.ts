// The tuned form of `simulate` in ports/typescript/model.ts. Read that file first: it is easy to compare with the Go.
// This one is faster because it loops over blocks of draws, not over messages, and allocates nothing in the loop.
// A property in properties/model.test.ts requires both to give the same bits.
import { rtoOf, type SimConfig } from "./config.ts";
import { type Draws, goDraws } from "./draws.ts";
import { emptyBlock, SLOTS } from "./source.ts";
import { refuseOverflow, validateRun } from "./validate.ts";

/** The buffer of draws. All runs share it, since they never overlap and V8 reads a constant faster than an argument. */
const block = emptyBlock();
const { words } = block;
const MAX_INT31 = 0x7fffffff;

/** The state of a run, saved while the next block of draws is generated. */
interface Progress {
  /** The index of the message in flight. */
  message: number;
  /** When its latest attempt was sent, plus the one-way time if `needsJitter` is true. */
  time: number;
  /** True if that attempt was not lost, so the next draw is its jitter. */
  needsJitter: boolean;
}

/**
 * The simulator loop. Advances the run by the draws in slots `from` to `to - 1` of `block`, and writes to `delays`.
 * Each draw decides either a loss or a jitter. The coercions (`+`, `| 0`) fix each variable's type, so that V8's JIT
 * keeps it in a register whatever inputs it has seen before.
 */
function consumeDraws(
  from: number,
  to: number,
  config: SimConfig,
  streams: number,
  progress: Progress,
  delays: Float64Array,
): void {
  const lossRate = +config.lossRate;
  const jitter = +config.jitterMs;
  const interval = +config.intervalMs;
  const oneWay = config.rttMs / 2;
  const rto = rtoOf(config);
  const count = delays.length | 0;
  const stride = streams | 0;
  const end = (2 * to) | 0;
  // The top 31 bits of the loss rate. A draw whose top bits are greater is no loss, so the loop skips converting it
  // to a float. The exception is a draw whose top bits are all ones, which may round to 1.
  const lossRateBits = (lossRate * 2 ** 31) | 0;
  let i = progress.message | 0;
  let time = +progress.time;
  let needsJitter = progress.needsJitter === true;
  let sendTime = i * interval;

  for (let at = (2 * from) | 0; at < end; at = (at + 2) | 0) {
    const topBits = words[at + 1] & MAX_INT31;
    if (needsJitter || topBits <= lossRateBits || topBits === MAX_INT31) {
      // Go's Float64(), which is Int63 / 2^63. Both terms are exact, so the sum rounds once, as Go's does.
      const draw = topBits * 2 ** -31 + (words[at] >>> 0) * 2 ** -63;
      if (draw === 1) continue; // Go draws again.
      if (needsJitter) {
        time += draw * jitter;
      } else if (draw < lossRate) {
        time += rto;
        continue;
      }
    }
    if (needsJitter) {
      needsJitter = false;
    } else {
      // Add in Go's order, to round as Go does: the attempt's time, then the one-way time, then the jitter.
      time += oneWay;
      needsJitter = jitter > 0;
      if (needsJitter) continue;
    }
    // Head-of-line blocking. Until now, delays[i] has held the previous delivery time on this stream, or 0 if there is
    // none. Store this delivery time likewise for the stream's next message, so streams need no array of their own.
    time = Math.max(time, delays[i]);
    if (i + stride < count) delays[i + stride] = time;
    delays[i] = time - sendTime;
    if (++i === count) break;
    sendTime = i * interval;
    time = sendTime;
  }
  progress.message = i;
  progress.time = time;
  progress.needsJitter = needsJitter;
}

/** Like `simulate`, but takes its draws from `draws`, and does not validate its arguments. */
export function simulateOn(draws: Draws, config: SimConfig, streams: number): Float64Array {
  const delays = new Float64Array(config.count);
  const stride = Math.min(Math.max(streams, 1), config.count);
  const progress: Progress = { message: 0, time: 0, needsJitter: false };
  for (let from = 0; progress.message < config.count; ) {
    const to = draws(block, from);
    consumeDraws(from, to, config, stride, progress, delays);
    from = to % SLOTS;
  }
  return delays;
}

/** Each message's delay in milliseconds, from sending to in-order delivery: Go's `Simulate`, bit for bit. */
export function simulate(given: SimConfig, streams: number): Float64Array {
  // Copy the config before using the shared block, because a getter on it could call `simulate` again.
  const { seed, lossRate, rttMs, jitterMs, rtoFactor, count, intervalMs } = given;
  const config = { seed, lossRate, rttMs, jitterMs, rtoFactor, count, intervalMs };
  validateRun(config, streams);
  const delays = simulateOn(goDraws(config.seed), config, streams);
  // Overflow from retransmissions depends on the draws, so look for it after the run. Skip the search if all three
  // times are at most 1e290. Such a step is under half an ulp of the largest double, so adding it never gives Infinity.
  const nearOverflow = Math.max(rtoOf(config), config.jitterMs, config.rttMs) > 1e290;
  if (nearOverflow && delays.includes(Infinity)) refuseOverflow();
  return delays;
}
