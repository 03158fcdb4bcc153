import { rtoOf, type SimConfig } from "./config.ts";
import { type Draws, goDraws } from "./draws.ts";
import { emptyBlock, SLOTS } from "./source.ts";
import { refuseOverflow, validateRun } from "./validate.ts";

/** One block serves every run, since runs never overlap. V8 reads a constant array faster than an argument. */
const block = emptyBlock();
const { words } = block;
const HIGHEST = 0x7fffffff;

/** A run between two blocks of draws. */
interface Progress {
  /** The message in flight. */
  message: number;
  /** When its latest attempt left. */
  attempt: number;
  /** That attempt got through, and still needs its jitter. */
  through: boolean;
}

/**
 * The simulator loop: spends the draws in these slots of the block. It calls nothing, and coerces what it reads (`+`,
 * `| 0`), so that V8 keeps every value in a register whatever runs it has seen before.
 */
function spend(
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
  // An attempt whose top 31 bits are above this gets through, and needs no conversion unless it may round to 1.
  const border = (lossRate * 2 ** 31) | 0;
  let i = progress.message | 0;
  let time = +progress.attempt;
  let through = progress.through === true;
  let send = i * interval;

  for (let at = (2 * from) | 0; at < end; at = (at + 2) | 0) {
    const top = words[at + 1] & HIGHEST;
    if (through || top <= border || top === HIGHEST) {
      // Int63 / 2^63. Both terms are exact, so the sum rounds once, as Go's conversion does.
      const draw = top * 2 ** -31 + (words[at] >>> 0) * 2 ** -63;
      if (draw === 1) continue; // Go draws again.
      if (through) {
        time += draw * jitter;
      } else if (draw < lossRate) {
        time += rto;
        continue;
      }
    }
    if (through) {
      through = false;
    } else {
      // Go adds from the left: the attempt, the one-way time, then the jitter.
      time += oneWay;
      through = jitter > 0;
      if (through) continue;
    }
    // A delivery waits in the slot of the next message on its stream, so streams cost no memory.
    // The first on a stream finds 0 there, and no time is below that.
    time = Math.max(time, delays[i]);
    if (i + stride < count) delays[i + stride] = time;
    delays[i] = time - send;
    if (++i === count) break;
    send = i * interval;
    time = send;
  }
  progress.message = i;
  progress.attempt = time;
  progress.through = through;
}

/** The model on any draws, with no validation. */
export function simulateOn(draws: Draws, config: SimConfig, streams: number): Float64Array {
  const delays = new Float64Array(config.count);
  const stride = Math.min(Math.max(streams, 1), config.count);
  const progress: Progress = { message: 0, attempt: 0, through: false };
  for (let from = 0; progress.message < config.count; ) {
    const to = draws(block, from);
    spend(from, to, config, stride, progress, delays);
    from = to % SLOTS;
  }
  return delays;
}

/** Each message's delay in milliseconds, from sending to in-order delivery: Go's `Simulate`, bit for bit. */
export function simulate(given: SimConfig, streams: number): Float64Array {
  // Read once, before the shared block is in use: a getter may call `simulate` again.
  const { seed, lossRate, rttMs, jitterMs, rtoFactor, count, intervalMs } = given;
  const config = { seed, lossRate, rttMs, jitterMs, rtoFactor, count, intervalMs };
  validateRun(config, streams);
  const delays = simulateOn(goDraws(config.seed), config, streams);
  // Whether retransmissions overflow depends on the draws. Smaller times round away near the top of the range.
  const nearOverflow = Math.max(rtoOf(config), config.jitterMs, config.rttMs) > 1e290;
  if (nearOverflow && delays.includes(Infinity)) refuseOverflow();
  return delays;
}
