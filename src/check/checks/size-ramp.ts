// Makes request sizes grow gradually. The timeout for a large request is estimated from the port's time on smaller
// ones. So before a large case, this inserts smaller ones until no step grows by more than MAX_SIZE_GROWTH times.

import { sizeOf } from "../../port/request.ts";
import { MAX_SIZE_GROWTH } from "../../port/timeout.ts";
import type { Case } from "../judge/case.ts";
import type { Reference } from "./reference.ts";

/**
 * The size that counts as already sent at the start. A request of up to MAX_SIZE_GROWTH times this size fits in the
 * minimum timeout, so it needs no smaller one before it.
 */
const INITIAL_SIZE = 2501;

export class SizeRamp {
  /** For each request name, the largest size sent so far. */
  readonly #largest = new Map<string, number>();
  readonly #reference: Reference;

  constructor(reference: Reference) {
    this.#reference = reference;
  }

  /** Returns the smaller cases to send before `testCase`, smallest first, and records its size as sent. */
  stepsBelow(testCase: Case): Case[] {
    const { request } = testCase;
    const largest = this.#largest.get(request.name) ?? INITIAL_SIZE;
    const step = sizeOf(request) > MAX_SIZE_GROWTH * largest && this.#reference.smallerThan(testCase);
    const steps = step ? [...this.stepsBelow(step), step] : [];
    this.#largest.set(request.name, Math.max(largest, sizeOf(request)));
    return steps;
  }
}
