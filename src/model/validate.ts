// Input checks. They throw a UsageError for arguments on which Go would hang, panic or return nonsense.

import { UsageError } from "../usage-error.ts";
import type { SimConfig } from "./config.ts";

const MAX_COUNT = 1e8;
const MAX_ATTEMPTS = 1e10;

function describeValue(value: unknown): string {
  if (typeof value === "string") return `the text "${value}"`;
  return Array.isArray(value) ? `the array [${value.join(", ")}]` : String(value);
}

export function refuse(field: string, rule: string, value: unknown): never {
  throw new UsageError(`${field} must be ${rule}, not ${describeValue(value)}`);
}

export function validateFinite(field: string, value: number): void {
  if (!Number.isFinite(value)) refuse(field, "a finite number", value);
}

function validateTime(field: string, value: number): void {
  validateFinite(field, value);
  if (value < 0) refuse(field, "0 or more", value);
}

export function validateSeed(seed: number | bigint): void {
  const valid = typeof seed === "bigint" ? BigInt.asIntN(64, seed) === seed : Number.isSafeInteger(seed);
  if (!valid) refuse("seed", "a safe integer, or a bigint within int64", seed);
}

export function refuseOverflow(): never {
  throw new UsageError("the times overflow: lower rttMs, rtoFactor, jitterMs, intervalMs or count");
}

export function validateRun(config: SimConfig, streams: number): void {
  const { lossRate, rttMs, jitterMs, count, intervalMs } = config;
  validateSeed(config.seed);
  validateFinite("lossRate", lossRate);
  if (lossRate < 0 || lossRate >= 1) refuse("lossRate", "at least 0 and below 1", lossRate);
  validateTime("rttMs", rttMs);
  validateFinite("jitterMs", jitterMs);
  validateFinite("rtoFactor", config.rtoFactor);
  validateTime("intervalMs", intervalMs);
  if (!Number.isInteger(count) || count < 0 || count > MAX_COUNT)
    refuse("count", "a whole number from 0 to 10^8", count);
  if (!Number.isInteger(streams)) refuse("streams", "a whole number", streams);
  if (count / (1 - lossRate) > MAX_ATTEMPTS) {
    refuse("lossRate", `low enough for a count of ${count} to take at most 10^10 attempts`, lossRate);
  }
  if ((count - 1) * intervalMs + rttMs / 2 === Infinity) refuseOverflow();
}
