// Generates random test inputs from fast-check's arbitraries.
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
 * Limits inputs to small positive seeds and in-range values (no 0 streams, no empty samples). Ports often crash on the
 * others, and a crash ends a check, so the others have checks of their own.
 */
export const ORDINARY_SCOPE: Scope = { ...WORKING_SCOPE, seeds: fc.integer(ORDINARY_SEEDS), guards: false };
/** The scope for depth deep: huge and tiny magnitudes, but no subnormal numbers, which common parsers refuse. */
const EXTREME_SCOPE: Scope = { ...ORDINARY_SCOPE, exponents: [-280, 280], extremes: true };

/**
 * Yields values of `arbitrary` forever, seeded by `name`. It avoids `fc.sample`, which would pick up a user's
 * `fc.configureGlobal` settings.
 */
export function* valuesOf<T>(arbitrary: Arbitrary<T>, name: string): Generator<T> {
  const generator = xorshift128plus(fc.hash(name));
  generator.jump();
  const random = new fc.Random(generator);
  // A bias factor of 3 makes about one value in three favour the ends of its range.
  for (;;) yield arbitrary.generate(random, 3).value;
}

/**
 * Yields as many inputs as --runs asks for. Each `name` seeds its own generator, so a check gets the same inputs under
 * --only as in a full run.
 */
export function* generateInputs<T>(
  inputs: (scope: Scope) => Arbitrary<T>,
  { seed, runs, depth }: Pick<Settings, "seed" | "runs" | "depth">,
  name: string,
  applies: (input: T) => boolean = () => true,
): Generator<T> {
  const arbitrary = inputs(DEPTHS[depth].extremes ? EXTREME_SCOPE : ORDINARY_SCOPE).filter(applies);
  let remaining = runs;
  for (const input of valuesOf(arbitrary, `${name} ${seed}`)) {
    yield input;
    if (--remaining === 0) return;
  }
}

/** Turns a generated input into a request to the first of the given functions. */
export function asRequest(input: Run | Sampling, [name]: readonly FunctionName[]): Request {
  return { ...input, name } as Request;
}
