// Cases from fast-check's arbitraries.
import fc, { type Arbitrary } from "fast-check";
import { xorshift128plus } from "pure-rand/generator/xorshift128plus";
import { type Scope, WORKING_SCOPE } from "../../../laws/arbitraries.ts";
import type { Run, Sampling } from "../../../laws/law.ts";
import type { FunctionName } from "../../../model/functions.ts";
import type { Request } from "../../../port/request.ts";
import { ORDINARY_SEEDS } from "../../judge/seeds.ts";
import { DEPTHS } from "../../plan/depth.ts";
import type { Settings } from "../../plan/options.ts";

/**
 * Inputs with small positive seeds, and no value that needs a guard. Ports often crash on those, and a crash ends a
 * check, so they have checks of their own.
 */
export const ORDINARY_SCOPE: Scope = { ...WORKING_SCOPE, seeds: fc.integer(ORDINARY_SEEDS), guards: false };
/** Magnitudes for depth deep. They stop short of subnormal numbers, which common parsers refuse. */
const EXTREME: Scope = { ...ORDINARY_SCOPE, exponents: [-280, 280], extremes: true };

/** Values of an arbitrary, without end. `fc.sample` would take settings from a user's `fc.configureGlobal`. */
export function* valuesOf<T>(arbitrary: Arbitrary<T>, name: string): Generator<T> {
  const generator = xorshift128plus(fc.hash(name));
  generator.jump();
  const random = new fc.Random(generator);
  // One value in three leans towards the ends of its range.
  for (;;) yield arbitrary.generate(random, 3).value;
}

/**
 * As many inputs as --runs asks for. Each `name` seeds a generator of its own, so a check gets the same inputs under
 * --only as in a full run.
 */
export function* generateInputs<T>(
  inputs: (scope: Scope) => Arbitrary<T>,
  { seed, runs, depth }: Pick<Settings, "seed" | "runs" | "depth">,
  name: string,
  applies: (input: T) => boolean = () => true,
): Generator<T> {
  const arbitrary = inputs(DEPTHS[depth].extremes ? EXTREME : ORDINARY_SCOPE).filter(applies);
  let left = runs;
  for (const input of valuesOf(arbitrary, `${name} ${seed}`)) {
    yield input;
    if (--left === 0) return;
  }
}

/** A law's input as a request to the first function that the law calls. */
export function asRequest(input: Run | Sampling, [name]: readonly FunctionName[]): Request {
  return { ...input, name } as Request;
}
