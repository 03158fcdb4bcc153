// Lets the sizes climb under any selection, so that the wait for each large request rests on a measured one.
import { CLIMB } from "../../port/patience.ts";
import { cutTo, sizeOf } from "../../port/request.ts";
import type { Case } from "../judge/case.ts";

/** The least wait is long enough for a request that is one step above this. */
const FIRST_STEP = 2501;

export class Climb {
  readonly #largest = new Map<string, number>();

  /** The case, behind as many smaller ones like it as are needed to reach its size. */
  *stepsTo(testCase: Case): Generator<Case> {
    const { request } = testCase;
    const size = sizeOf(request);
    const largest = (): number => this.#largest.get(request.name) ?? FIRST_STEP;
    if (size > CLIMB * largest()) {
      yield* this.stepsTo({ ...testCase, request: cutTo(request, Math.ceil(size / CLIMB)) } as Case);
    }
    this.#largest.set(request.name, Math.max(largest(), size));
    yield testCase;
  }
}
