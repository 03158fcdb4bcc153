import fc, { type Arbitrary } from "fast-check";
import { RUN_FIELDS } from "../model/config.ts";
import { plainSeed } from "../model/functions.ts";
import type { Run, Sampling } from "./law.ts";
import { isInWorkingRange } from "./range.ts";
import { type Move, RUN_MOVES, SAMPLE_MOVES, simplerBy } from "./simpler.ts";

/** How much of the domain to reach. */
export interface Scope {
  readonly seeds: Arbitrary<number | bigint>;
  /** The least and greatest power of ten that a time or a sample may have. */
  readonly exponents: readonly [number, number];
  /** Whether to reach the guards, and runs and samples that are empty. */
  readonly guards: boolean;
  /** Whether to go beyond the working range. */
  readonly extremes: boolean;
  /** A user's own arbitraries for some fields. They take the place of all the above. */
  readonly given?: Readonly<Record<string, Arbitrary<unknown>>>;
}

export const SAMPLING_FIELDS = ["samples", "p"];

/** Both sides of each width that a seed passes through, and the seeds that Go's seeding treats apart. */
export const EDGE_SEEDS: readonly bigint[] = [
  ...[0n, -1n, -42n, 255n, 256n, 65_535n, 65_536n, 2n ** 24n + 1n, 89_482_311n],
  ...[2n ** 31n - 2n, 2n ** 31n - 1n, 2n ** 31n, 1n - 2n ** 31n, -(2n ** 31n), -(2n ** 31n) - 1n],
  ...[2n ** 32n - 2n, 2n ** 32n - 1n, 2n ** 32n, 2n ** 32n + 42n, 1_700_000_000_123n],
  ...[2n ** 53n - 1n, 2n ** 53n + 1n, -(2n ** 53n) - 1n, 2n ** 63n - 1n, -(2n ** 63n)],
];

export const anySeed: Arbitrary<number | bigint> = fc
  .oneof(
    fc.integer({ min: 1, max: 1000 }),
    fc.constantFrom(...EDGE_SEEDS),
    fc.maxSafeInteger(),
    fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n }),
  )
  .map(plainSeed);

/** All that the library accepts, but for sizes, and with room for a law to raise a time without overflow. */
export const WHOLE_DOMAIN: Scope = { seeds: anySeed, exponents: [-324, 290], guards: true, extremes: true };
export const WORKING_SCOPE: Scope = { seeds: anySeed, exponents: [-6, 12], guards: true, extremes: false };

/** Generates as another arbitrary does, and shrinks by these moves. */
class Simplified<T> extends fc.Arbitrary<T> {
  readonly #source: Arbitrary<T>;
  readonly #moves: readonly Move<T>[];

  constructor(source: Arbitrary<T>, moves: readonly Move<T>[]) {
    super();
    this.#source = source;
    this.#moves = moves;
  }

  generate(random: fc.Random, bias: number | undefined): fc.Value<T> {
    return new fc.Value(this.#source.generate(random, bias).value, undefined);
  }

  canShrinkWithoutContext(_: unknown): _ is T {
    return false;
  }

  shrink(input: T): fc.Stream<fc.Value<T>> {
    return fc.stream(simplerBy(this.#moves, input).values()).map((simple) => new fc.Value(simple, undefined));
  }
}

function inScope<T extends Run | Sampling>({ extremes }: Scope, inputs: Arbitrary<T>): Arbitrary<T> {
  return extremes ? inputs : inputs.filter(isInWorkingRange);
}

export function withGiven<T>(
  { given = {} }: Pick<Scope, "given">,
  fields: readonly string[],
  usual: Arbitrary<T>,
): Arbitrary<T> {
  const own = Object.entries(given).filter(([field]) => fields.includes(field));
  if (own.length === 0) return usual;
  return fc.tuple(usual, fc.record(Object.fromEntries(own))).map(([input, values]) => ({ ...input, ...values }));
}

/** Adds the choice that a law makes of its second input. 24 is a multiple of the length of every list of choices. */
export function withVariation<T extends Run | Sampling>(inputs: Arbitrary<T>): Arbitrary<T> {
  return fc.tuple(inputs, fc.noBias(fc.nat(23))).map(([input, variation]) => ({ ...input, variation }));
}

const weighted = <T>(...choices: [number, Arbitrary<T>][]): Arbitrary<T> =>
  fc.oneof(...choices.map(([weight, arbitrary]) => ({ weight, arbitrary })));

/** Uniform in (0, 1), with a full mantissa. `fc.double` would be below 1e-9 nine times in ten. */
const fraction = fc.noBias(fc.integer({ min: 1, max: 999_999_936 })).map((n) => n / 999_999_937);

function magnitude(min: number, max: number): Arbitrary<number> {
  return fc
    .tuple(fraction, fc.noBias(fc.integer({ min, max })))
    .map(([digits, exponent]) => Number(`${1 + 9 * digits}e${exponent}`));
}

export function runs(scope: Scope): Arbitrary<Run> {
  const { seeds, exponents, guards, extremes } = scope;
  // At 0.99 a message is now and then lost 1,024 times, and a model that doubles its timeout overflows.
  const lossRate = weighted(
    [2, fc.constantFrom(0, 0, 0.05, 0.2, 0.5)],
    [6, fraction.map((share) => share * 0.9)],
    [1, fc.constantFrom(1e-9, 0.95, extremes ? 0.99 : 0.97)],
  );
  // Messages block where the times are of a size, so most share one scale and a few stray from it.
  const stray = magnitude(...exponents);
  const times = (usual: number, scale: number): Arbitrary<number> =>
    weighted(
      [4, fc.integer({ min: 1, max: usual }).map((n) => n * scale)],
      [3, fc.integer({ min: 1, max: usual * 10 }).map((n) => (n / 10) * scale)],
      [5, fraction.map((share) => share * usual * scale)],
      [1, fc.constant(0)],
      [1, stray],
    );
  const guarded = (plain: Arbitrary<number>, guard: Arbitrary<number>): Arbitrary<number> =>
    guards ? weighted([4, plain], [1, guard]) : plain;
  const negative = weighted([1, fc.constantFrom(0, -1)], [1, magnitude(-3, 3).map((x) => -x)]);
  const factor = weighted([2, fc.constantFrom(2, 1, 1.5, 3)], [3, fraction.map((x) => 4 * x)], [1, magnitude(-6, 4)]);
  const [least, most] = exponents;
  const scales = weighted(
    [6, fc.constant(1)],
    [1, magnitude(Math.max(least, -9), Math.min(most, 12))],
    [1, magnitude(least, most - 4)],
  );
  const generated = scales
    .chain((scale) =>
      fc.record({
        seed: seeds,
        lossRate,
        rttMs: times(200, scale),
        jitterMs: guarded(weighted([1, fc.constant(0)], [4, times(60, scale)]), negative),
        rtoFactor: guarded(factor, negative),
        count: weighted([8, fc.integer({ min: guards ? 0 : 1, max: 40 })], [1, fc.integer({ min: 41, max: 400 })]),
        intervalMs: times(40, scale),
        streams: guarded(
          weighted([6, fc.integer({ min: 1, max: 4 })], [2, fc.integer({ min: 5, max: 50 })]),
          fc.integer({ min: -3, max: 0 }),
        ),
      }),
    )
    .map((run): Run => ({ ...run }));
  return withGiven(scope, RUN_FIELDS, inScope(scope, new Simplified(generated, RUN_MOVES)));
}

/** Runs whose jitter is at, just below or well below the gap between a stream's messages. */
export function runsWithinTheGap(scope: Scope): Arbitrary<Run> {
  const share = weighted([1, fc.constantFrom(0, 1, 1 - 2 ** -50)], [1, fraction]);
  const narrowed = fc
    .tuple(runs(scope), share)
    .map(([run, of]) => ({ ...run, lossRate: 0, jitterMs: of * Math.max(run.streams, 1) * run.intervalMs }));
  // Loss stays at 0 whatever is given, since the law is about no other. What is given may lie outside the range.
  const isGiven = Object.keys(scope.given ?? {}).length > 0;
  return isGiven ? withGiven(scope, ["jitterMs"], narrowed) : inScope(scope, narrowed);
}

export function samplings(scope: Scope): Arbitrary<Sampling> {
  const { exponents, guards } = scope;
  const signed = (size: Arbitrary<number>): Arbitrary<number> =>
    fc.tuple(size, fc.boolean()).map(([x, negative]) => (negative ? -x : x));
  const kinds = [
    fc.integer({ min: 0, max: 3 }),
    fc.integer({ min: -1000, max: 1000 }),
    fraction.map((share) => share * 400),
    fraction.map((share) => share * -400),
    fraction.map((share) => 1 + share * 1e-12),
    signed(magnitude(-3, Math.min(exponents[1], 20))),
    signed(magnitude(...exponents)),
  ];
  const lists = kinds.map((sample) =>
    weighted(
      [4, fc.array(sample, { minLength: guards ? 0 : 1, maxLength: 12, size: "max" })],
      [1, fc.array(sample, { minLength: 13, maxLength: 220, size: "max" })],
    ),
  );
  const generated = fc.oneof(...lists).chain((samples) => {
    const count = Math.max(samples.length, 1);
    const onARank = fc.integer({ min: 1, max: count }).map((rank) => (100 * rank) / count);
    const inside = fc.oneof(
      fc.integer({ min: 1, max: 100 }),
      onARank,
      fraction.map((share) => share * 100),
    );
    const outside = fc.constantFrom(0, -1e-9, -5, -1000, 100.5, 101, 1000);
    const p = guards ? weighted([4, inside], [1, outside]) : inside;
    return p.map((p): Sampling => ({ samples, p }));
  });
  return withGiven(scope, SAMPLING_FIELDS, inScope(scope, new Simplified(generated, SAMPLE_MOVES)));
}

/**
 * Runs for the tests of chance: thousands of streams, a few messages deep. Fewer would show too little, so the streams
 * are never a user's own, and a user's count can only raise theirs.
 */
export function crowds(scope: Scope): Arbitrary<Run> {
  const streams = 2000;
  const usual = fc
    .record({
      seed: scope.seeds,
      lossRate: fc.oneof(
        fc.constant(0),
        fraction.map((share) => share * 0.9),
        fraction.map((share) => share * 0.3),
      ),
      rttMs: fc.integer({ min: 10, max: 200 }),
      jitterMs: fc.oneof(fc.constant(0), fc.integer({ min: 1, max: 9 }), fc.integer({ min: 10, max: 500 })),
      rtoFactor: fc.constantFrom(1, 1.5, 2, 3),
      count: fc.constantFrom(1, 2, 4, 16).map((depth) => depth * streams),
      intervalMs: fraction.map((share) => (share * 100) / streams),
    })
    .map((run) => ({ ...run, streams }));
  const linkFields = RUN_FIELDS.filter((field) => field !== "count" && field !== "streams");
  const counts = (scope.given?.count ?? fc.constant(0)) as Arbitrary<number>;
  return fc
    .tuple(withGiven(scope, linkFields, usual), counts)
    .map(([run, count]) => ({ ...run, count: Math.max(run.count, count) }));
}
