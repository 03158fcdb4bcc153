// The wait for a large request rests on the time that the port took for a smaller one. So under any selection of
// checks, smaller cases are sent first, and no case is more than CLIMB times as large as the largest before it.
import { CLIMB } from "../../port/patience.ts";
import { cutTo, sizeOf } from "../../port/request.ts";
import type { Case } from "../judge/case.ts";
import type { RecordedCase } from "../plan/recording.ts";

/** The least wait is long enough for a request that is one step above this. */
const FIRST_STEP = 2501;

export class Climb {
  readonly #largest = new Map<string, number>();
  readonly #recorded: readonly RecordedCase[];

  constructor(recorded: readonly RecordedCase[] = []) {
    this.#recorded = recorded.toSorted((a, b) => sizeOf(a.request) - sizeOf(b.request));
  }

  /** The smaller cases that must be sent before this one, the smallest first. */
  stepsBelow(testCase: Case): Case[] {
    const { request } = testCase;
    const largest = this.#largest.get(request.name) ?? FIRST_STEP;
    const step = sizeOf(request) > CLIMB * largest && this.#oneStepBelow(testCase);
    const steps = step ? [...this.stepsBelow(step), step] : [];
    this.#largest.set(request.name, Math.max(largest, sizeOf(request)));
    return steps;
  }

  #oneStepBelow(testCase: Case): Case | undefined {
    const { name } = testCase.request;
    const size = sizeOf(testCase.request);
    if (testCase.kind !== "recorded")
      return { ...testCase, request: cutTo(testCase.request, Math.ceil(size / CLIMB)) } as Case;
    // A team's own simulator may refuse a run that is cut short, so the step is another recorded case.
    const smaller = this.#recorded.filter(({ request }) => request.name === name && sizeOf(request) < size);
    const recorded = smaller.find(({ request }) => CLIMB * sizeOf(request) >= size) ?? smaller.at(-1);
    return recorded && { kind: "recorded", request: recorded.request, recorded };
  }
}
