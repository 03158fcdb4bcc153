/** A lossy link and the messages sent over it: Go's `SimConfig`. */
export interface SimConfig {
  /** An int64: a safe integer or a bigint. */
  readonly seed: number | bigint;
  /** The chance that an attempt is lost, from 0 to below 1. */
  readonly lossRate: number;
  readonly rttMs: number;
  /** The most that jitter adds to a trip. If it is 0 or less, there is no jitter. */
  readonly jitterMs: number;
  /** The retransmission timeout, in round trips. If it is 0 or less, 2 is used. */
  readonly rtoFactor: number;
  /** How many messages are sent. */
  readonly count: number;
  /** The time from one message to the next. */
  readonly intervalMs: number;
}

/** The names of the inputs of `simulate`: the fields of `SimConfig`, and then `streams`. */
export const RUN_FIELDS = ["seed", "lossRate", "rttMs", "jitterMs", "rtoFactor", "count", "intervalMs", "streams"];

/** The config that the book's own Go test uses, at 5% loss. */
export const BOOK: SimConfig = {
  seed: 42,
  lossRate: 0.05,
  rttMs: 60,
  jitterMs: 10,
  rtoFactor: 2,
  count: 600,
  intervalMs: 33.3,
};

/** The retransmission timeout in milliseconds. */
export function rtoOf(config: SimConfig): number {
  return (config.rtoFactor <= 0 ? 2 : config.rtoFactor) * config.rttMs;
}
