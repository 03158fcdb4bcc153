// fast-check arbitraries that generate the inputs of the laws: runs for `simulate`, and samples for the statistics.
import fc, { type Arbitrary } from "fast-check";
import { RUN_FIELDS } from "../model/config.ts";
import { plainSeed } from "../model/functions.ts";
import type { Run, Sampling } from "./law.ts";
import { isInWorkingRange } from "./range.ts";
import { type Move, RUN_MOVES, SAMPLE_MOVES, simplerBy } from "./simpler.ts";

/** Limits on the generated inputs. */
export interface Scope {
  readonly seeds: Arbitrary<number | bigint>;
  /** The least and greatest power of ten that a time or a sample may have. */
  readonly exponents: readonly [number, number];
  /** Whether to generate empty runs and lists, and values that the reference guards against, such as 0 streams. */
  readonly guards: boolean;
  /** Whether to allow magnitudes outside WORKING_RANGE (1e-6 to 1e13). */
  readonly extremes: boolean;
  /** The user's own arbitraries, by field name. For those fields, the limits above do not apply. */
  readonly given?: Readonly<Record<string, Arbitrary<unknown>>>;
}

export const SAMPLING_FIELDS = ["samples", "p"];

/** Seeds on both sides of each integer width, and the seeds that Go's seeding treats as special cases. */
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

/** Every magnitude that the library accepts, less some headroom so that a law can scale a time without overflow. */
export const WHOLE_DOMAIN: Scope = { seeds: anySeed, exponents: [-324, 290], guards: true, extremes: true };
export const WORKING_SCOPE: Scope = { seeds: anySeed, exponents: [-6, 12], guards: true, extremes: false };

/** Generates values from `source`, but shrinks them with `moves` in place of fast-check's shrinker. */
class WithShrinker<T> extends fc.Arbitrary<T> {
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

/** Replaces each of `fields` with the user's own arbitrary for it, if `given` has one. */
export function withGiven<T>(given: Scope["given"], fields: readonly string[], usual: Arbitrary<T>): Arbitrary<T> {
  const overrides = Object.entries(given ?? {}).filter(([field]) => fields.includes(field));
  if (overrides.length === 0) return usual;
  return fc.tuple(usual, fc.record(Object.fromEntries(overrides))).map(([input, values]) => ({ ...input, ...values }));
}

/** Adds a random `variation`, which laws use to `pick` from a list. Every such list's length divides 24. */
export function withVariation<T extends Run | Sampling>(inputs: Arbitrary<T>): Arbitrary<T> {
  return fc.tuple(inputs, fc.noBias(fc.nat(23))).map(([input, variation]) => ({ ...input, variation }));
}

const weighted = <T>(...choices: [number, Arbitrary<T>][]): Arbitrary<T> =>
  fc.oneof(...choices.map(([weight, arbitrary]) => ({ weight, arbitrary })));

/** Uniform in (0, 1), with a full mantissa. `fc.double` would be below 1e-9 nine times in ten. */
const fraction = fc.noBias(fc.integer({ min: 1, max: 999_999_936 })).map((n) => n / 999_999_937);

const upTo = (limit: number): Arbitrary<number> => fraction.map((share) => share * limit);

function magnitude(min: number, max: number): Arbitrary<number> {
  return fc
    .tuple(fraction, fc.noBias(fc.integer({ min, max })))
    .map(([digits, exponent]) => Number(`${1 + 9 * digits}e${exponent}`));
}

export function runs(scope: Scope): Arbitrary<Run> {
  const { seeds, exponents, guards, extremes } = scope;
  // Use 0.99 only with `extremes`: it can lose a message 1,024 times, which overflows a timeout that doubles each time.
  const lossRate = weighted(
    [2, fc.constantFrom(0, 0, 0.05, 0.2, 0.5)],
    [6, upTo(0.9)],
    [1, fc.constantFrom(1e-9, 0.95, extremes ? 0.99 : 0.97)],
  );
  // Messages block only if the times are of similar size, so most times share one `scale`, and a few are outliers.
  const outlier = magnitude(...exponents);
  const times = (usual: number, scale: number): Arbitrary<number> =>
    weighted(
      [4, fc.integer({ min: 1, max: usual }).map((n) => n * scale)],
      [3, fc.integer({ min: 1, max: usual * 10 }).map((n) => (n / 10) * scale)],
      [5, fraction.map((share) => share * usual * scale)],
      [1, fc.constant(0)],
      [1, outlier],
    );
  const guarded = (plain: Arbitrary<number>, guard: Arbitrary<number>): Arbitrary<number> =>
    guards ? weighted([4, plain], [1, guard]) : plain;
  const negative = weighted([1, fc.constantFrom(0, -1)], [1, magnitude(-3, 3).map((x) => -x)]);
  const factor = weighted([2, fc.constantFrom(2, 1, 1.5, 3)], [3, upTo(4)], [1, magnitude(-6, 4)]);
  const [least, most] = exponents;
  const scales = weighted(
    [6, fc.constant(1)],
    [1, magnitude(Math.max(least, -9), Math.min(most, 12))],
    [1, magnitude(least, most - 4)],
  );
  const streams = weighted([6, fc.integer({ min: 1, max: 4 })], [2, fc.integer({ min: 5, max: 50 })]);
  const runsAt = (scale: number): Arbitrary<Run> =>
    fc.record({
      seed: seeds,
      lossRate,
      rttMs: times(200, scale),
      jitterMs: guarded(weighted([1, fc.constant(0)], [4, times(60, scale)]), negative),
      rtoFactor: guarded(factor, negative),
      count: weighted([8, fc.integer({ min: guards ? 0 : 1, max: 40 })], [1, fc.integer({ min: 41, max: 400 })]),
      intervalMs: times(40, scale),
      streams: guarded(streams, fc.integer({ min: -3, max: 0 })),
    });
  // `fc.record` may make an object with no prototype, so copy it into a plain one.
  const generated = scales.chain(runsAt).map((run) => ({ ...run }));
  return withGiven(scope.given, RUN_FIELDS, inScope(scope, new WithShrinker(generated, RUN_MOVES)));
}

/** Lossless runs whose jitter is at, just below or well below the time between two messages of a stream. */
export function lowJitterRuns(scope: Scope): Arbitrary<Run> {
  const share = weighted([1, fc.constantFrom(0, 1, 1 - 2 ** -50)], [1, fraction]);
  const narrowed = fc
    .tuple(runs(scope), share)
    .map(([run, of]) => ({ ...run, lossRate: 0, jitterMs: of * Math.max(run.streams, 1) * run.intervalMs }));
  // The loss rate stays 0 even if the user gives one, since the law needs that. The user's values may lie outside
  // WORKING_RANGE, so they are not filtered.
  const isGiven = Object.keys(scope.given ?? {}).length > 0;
  return isGiven ? withGiven(scope.given, ["jitterMs"], narrowed) : inScope(scope, narrowed);
}

export function samplings(scope: Scope): Arbitrary<Sampling> {
  const { exponents, guards } = scope;
  const signed = (size: Arbitrary<number>): Arbitrary<number> =>
    fc.tuple(size, fc.boolean()).map(([x, negative]) => (negative ? -x : x));
  const kinds = [
    fc.integer({ min: 0, max: 3 }),
    fc.integer({ min: -1000, max: 1000 }),
    upTo(400),
    upTo(-400),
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
    const inside = fc.oneof(fc.integer({ min: 1, max: 100 }), onARank, upTo(100));
    const outside = fc.constantFrom(0, -1e-9, -5, -1000, 100.5, 101, 1000);
    const p = guards ? weighted([4, inside], [1, outside]) : inside;
    return p.map((p): Sampling => ({ samples, p }));
  });
  return withGiven(scope.given, SAMPLING_FIELDS, inScope(scope, new WithShrinker(generated, SAMPLE_MOVES)));
}

/**
 * Runs for the statistical tests: 2,000 streams, with a few messages on each. Smaller runs would detect too little, so
 * the user's `streams` is ignored, and the user's `count` can only raise the count.
 */
export function manyStreamRuns(scope: Scope): Arbitrary<Run> {
  const streams = 2000;
  const usual = fc
    .record({
      seed: scope.seeds,
      lossRate: fc.oneof(fc.constant(0), upTo(0.9), upTo(0.3)),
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
    .tuple(withGiven(scope.given, linkFields, usual), counts)
    .map(([run, count]) => ({ ...run, count: Math.max(run.count, count) }));
}
