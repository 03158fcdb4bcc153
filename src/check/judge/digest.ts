// A hash of a list of numbers. Fixtures and recordings store it in place of all the delays of a long run.
import { createHash } from "node:crypto";

/**
 * SHA-256 of the numbers as little-endian doubles, in hex. Minus zero counts as zero, and every NaN as the same one.
 */
export function digest(numbers: ArrayLike<number>): string {
  const plain = new Float64Array(numbers);
  for (let i = 0; i < plain.length; i++) plain[i] = Number.isNaN(plain[i]) ? Number.NaN : plain[i] + 0;
  return createHash("sha256").update(plain).digest("hex");
}
