// The timeout for a large request is worked out from the time that the port took for a smaller one. So whichever checks
// are selected, no case is sent until one that is at least a quarter of its size has been.

import { sizeOf } from "../../port/request.ts";
import { MAX_SIZE_GROWTH } from "../../port/timeout.ts";
import type { Case } from "../judge/case.ts";
import type { Reference } from "./reference.ts";

/** A request of up to CLIMB times this size fits the shortest timeout, and needs no smaller one before it. */
const FIRST_STEP = 2501;

export class SizeRamp {
  readonly #largest = new Map<string, number>();
  readonly #reference: Reference;

  constructor(reference: Reference) {
    this.#reference = reference;
  }

  /** The smaller cases that must be sent before this one, the smallest first. */
  stepsBelow(testCase: Case): Case[] {
    const { request } = testCase;
    const largest = this.#largest.get(request.name) ?? FIRST_STEP;
    const step = sizeOf(request) > MAX_SIZE_GROWTH * largest && this.#reference.smallerThan(testCase);
    const steps = step ? [...this.stepsBelow(step), step] : [];
    this.#largest.set(request.name, Math.max(largest, sizeOf(request)));
    return steps;
  }
}
