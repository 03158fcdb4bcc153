// holcheck/laws: each law as a fast-check property of any implementation, and the arbitraries behind them.
import fc, { type Arbitrary, type IAsyncProperty } from "fast-check";
import * as arbitraries from "./laws/arbitraries.ts";
import { LAWS, type LawId, lawOf } from "./laws/index.ts";
import type { Run, Sampling } from "./laws/law.ts";
import { rounding, STRICT } from "./laws/tolerance.ts";
import type { Implementation } from "./model/functions.ts";
import { refuse } from "./model/validate.ts";

export type { Implementation, LawId, Run, Sampling };

export interface PropertyOptions {
  /** Allows only the slack that the law states for Go's own arithmetic, and no other rounding. */
  strict?: boolean;
  /** Draws times and samples of any magnitude, and not just from the working range. */
  extremes?: boolean;
}

export interface LawProperty {
  readonly title: string;
  /** The implementation needs only the functions that this law calls. */
  property(implementation: Partial<Implementation>, options?: PropertyOptions): IAsyncProperty<[Run | Sampling]>;
}

function toProperty(id: LawId): LawProperty {
  const { title, calls, inputs, applies, test } = lawOf(id);
  return {
    title,
    property(implementation, { strict = false, extremes = false } = {}) {
      const missing = calls.find((name) => typeof implementation?.[name] !== "function");
      if (missing) throw new RangeError(`The law ${id} calls ${missing}, which the implementation does not have.`);
      return fc.asyncProperty(inputs(extremes ? arbitraries.WHOLE_DOMAIN : arbitraries.WORKING), async (input) => {
        fc.pre(applies(input));
        const breach = await test(implementation as Implementation, input, strict ? STRICT : rounding());
        if (breach) throw new Error(breach.message);
      });
    },
  };
}

export const laws = Object.fromEntries(Object.keys(LAWS).map((id) => [id, toProperty(id as LawId)])) as Record<
  LawId,
  LawProperty
>;

/** For any field: the value to pin it to, or an arbitrary to draw it from. */
export type Overrides<T> = { [Field in keyof T]?: T[Field] | Arbitrary<T[Field]> };

function overridden<T>(usual: Arbitrary<T>, fields: string[], overrides: Overrides<T>): Arbitrary<T> {
  const given = Object.entries(overrides).filter(([, value]) => value !== undefined);
  for (const [field] of given) if (!fields.includes(field)) refuse("a field", `one of ${fields.join(", ")}`, field);
  // Known by its method, since the caller's fast-check may be another copy than ours.
  const isArbitrary = (value: unknown): value is Arbitrary<unknown> => typeof Object(value).generate === "function";
  const model = given.map(([field, value]) => [field, isArbitrary(value) ? value : fc.constant(value)]);
  return fc.tuple(usual, fc.record(Object.fromEntries(model))).map(([input, own]) => ({ ...input, ...own }));
}

/** A config with its `streams`, from the working range, guarded values included. */
export function runs(overrides: Overrides<Omit<Run, "variation">> = {}): Arbitrary<Run> {
  const fields = ["seed", "lossRate", "rttMs", "jitterMs", "rtoFactor", "count", "intervalMs", "streams"];
  return overridden(arbitraries.runs(arbitraries.WORKING), fields, overrides);
}

/** `samples` and a `p`, from the working range. There may be no samples, and p may lie outside 0 to 100. */
export function samplings(overrides: Overrides<Omit<Sampling, "variation">> = {}): Arbitrary<Sampling> {
  return overridden(arbitraries.samplings(arbitraries.WORKING), ["samples", "p"], overrides);
}
