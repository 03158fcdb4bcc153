// Lets the sizes climb under any selection, so that the wait for each large request rests on a measured one.
import { CLIMB } from "../../port/patience.ts";
import { cutTo, sizeOf } from "../../port/request.ts";
import type { Case } from "../judge/case.ts";

/** The least wait is long enough for a request that is one step above this. */
const FIRST_STEP = 2501;

export class Climb {
  readonly #largest = new Map<string, number>();

  /** The smaller cases like this one that must be sent before it, the smallest first. */
  stepsBelow(testCase: Case): Case[] {
    const { request } = testCase;
    const size = sizeOf(request);
    const largest = this.#largest.get(request.name) ?? FIRST_STEP;
    const steps: Case[] = [];
    for (let step = size; step > CLIMB * largest; ) {
      step = Math.ceil(step / CLIMB);
      // A recorded answer holds for its own request alone.
      const like = testCase.kind === "recorded" ? { kind: testCase.kind } : testCase;
      steps.unshift({ ...like, request: cutTo(request, step) } as Case);
    }
    this.#largest.set(request.name, Math.max(largest, size));
    return steps;
  }
}
