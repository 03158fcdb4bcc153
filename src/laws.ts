// The entry point `holcheck/laws`. It exports each law (a rule that every correct port obeys) as a fast-check property
// of any implementation, and the arbitraries that generate their inputs.
import fc, { type Arbitrary, type IAsyncProperty } from "fast-check";
import * as v from "valibot";
import * as arbitraries from "./laws/arbitraries.ts";
import { getLaw, LAWS, type LawId } from "./laws/index.ts";
import type { Run, Sampling } from "./laws/law.ts";
import { roundingTolerance, STRICT } from "./laws/tolerance.ts";
import { BOOK, RUN_FIELDS } from "./model/config.ts";
import type { Implementation } from "./model/functions.ts";
import { refuse } from "./model/validate.ts";
import { refuseUnknownKeys, validateOptions } from "./option-checks.ts";
import { askFunctions, implementationOn } from "./port/call.ts";
import { requireLength } from "./port/connection.ts";
import { isObject } from "./port/named.ts";
import { type Request, validateRequest } from "./port/request.ts";
import { UsageError } from "./usage-error.ts";

/** The copy of fast-check that builds these properties. Use it, since another copy's types do not match. */
export * as fc from "fast-check";
export type { Implementation, LawId, Run, Sampling };

/** For each field, either a fixed value or an arbitrary that generates it. */
export type Overrides<T> = { [Field in keyof T]?: T[Field] | Arbitrary<T[Field]> };
export type Inputs = Overrides<Omit<Run & Sampling, "variation">> & WithFurther<Record<string, unknown>>;

export interface WithFurther<Further> {
  /** Extra fields that your simulator has and the book's does not. Each becomes a key of the config. */
  further?: { [Field in keyof Further]: Further[Field] | Arbitrary<Further[Field]> };
}

export interface PropertyOptions {
  /** If true, allows only the rounding error of Go's own arithmetic. By default, other rounding passes too. */
  strict?: boolean;
  /** If true, generates times and samples of any magnitude, and not just from 1e-6 to 1e13. */
  extremes?: boolean;
  /** Overrides fields of the generated inputs, as in `runs` and `samplings`. Each law uses the fields that it has. */
  inputs?: Inputs;
}

export interface LawProperty {
  readonly title: string;
  /** The implementation needs only the functions that this law calls. */
  property(implementation: Partial<Implementation>, options?: PropertyOptions): IAsyncProperty<[Run | Sampling]>;
}

/** Duck-typed, since `instanceof` would fail for an arbitrary from another copy of fast-check. */
function isArbitrary(value: unknown): value is Arbitrary<unknown> {
  return typeof Object(value).generate === "function";
}

/** Returns `value`, or throws if it is invalid for `field`. */
function validateField(field: string, value: unknown): unknown {
  if (field === "samples" && !Array.isArray(value)) refuse(field, "an array of numbers", value);
  const validRequest = arbitraries.SAMPLING_FIELDS.includes(field)
    ? { name: "percentile", samples: [], p: 50 }
    : { name: "simulate", ...BOOK, count: 1, streams: 1 };
  validateRequest({ ...validRequest, [field]: value } as Request);
  return value;
}

/** Like `validateField`, for an extra config field. Its name must not clash with a built-in field. */
function validateFurther(field: string, value: unknown): unknown {
  if ([...RUN_FIELDS, "variation"].includes(field)) refuse("a further field", "one that a run lacks", field);
  validateField("further", { [field]: value });
  return value;
}

function toArbitraries(overrides: object, validate: typeof validateField): Record<string, Arbitrary<unknown>> {
  const given = Object.entries(overrides).filter(([, value]) => value !== undefined);
  const entries = given.map(([field, value]) => [
    field,
    isArbitrary(value) ? value.map((one) => validate(field, one)) : fc.constant(validate(field, value)),
  ]);
  return Object.fromEntries(entries);
}

/** Returns `scope` with the user's overrides. Throws if an override is not one of `fields`. */
function narrowScope(scope: arbitraries.Scope, overrides: Inputs, fields: readonly string[]): arbitraries.Scope {
  refuseUnknownKeys("a field", overrides, fields);
  return { ...scope, given: toArbitraries({ ...overrides, further: undefined }, validateField) };
}

/** Adds the extra config fields of the user's simulator (`further`) to each generated input. */
function withFurther<T>(inputs: Arbitrary<T>, further: unknown = {}): Arbitrary<T> {
  if (!isObject(further) || isArbitrary(further)) refuse("further", "an object with a key for each field", further);
  const extras = toArbitraries(further, validateFurther);
  return arbitraries.withGiven(extras, Object.keys(extras), inputs);
}

function toProperty(id: LawId): LawProperty {
  const law = getLaw(id);
  return {
    title: law.title,
    property(implementation, options = {}) {
      refuseUnknownKeys("an option", options, ["strict", "extremes", "inputs"]);
      const { strict = false, extremes = false, inputs = {} } = options;
      validateOptions(options, { strict: v.boolean("a boolean"), extremes: v.boolean("a boolean") });
      const missing = law.calls.find((name) => typeof implementation?.[name] !== "function");
      if (missing) throw new UsageError(`The law ${id} calls ${missing}, which the implementation does not have.`);
      const fields = [...RUN_FIELDS, "further", ...arbitraries.SAMPLING_FIELDS];
      const scope = narrowScope(extremes ? arbitraries.WHOLE_DOMAIN : arbitraries.WORKING_SCOPE, inputs, fields);
      const further = law.calls.includes("simulate") ? inputs.further : undefined;
      const ask = askFunctions(implementation);
      return fc.asyncProperty(withFurther(law.inputs(scope), further), async (input) => {
        fc.pre(law.applies(input));
        const values = Object.fromEntries(Object.entries(input).filter(([key]) => Object.hasOwn(further ?? {}, key)));
        const port = implementationOn(async (request) => {
          const answer = await ask({ ...request, further: values } as Request);
          // A simulator with extra fields may drop messages, but a law needs a delay for each. So require the full
          // length.
          requireLength(request, answer.length);
          return answer;
        });
        const breach = await law.test(port, input, strict ? STRICT : roundingTolerance());
        if (breach) throw new Error(breach.message);
      });
    },
  };
}

const LAW_IDS = Object.keys(LAWS) as LawId[];
export const laws = Object.fromEntries(LAW_IDS.map((id) => [id, toProperty(id)])) as Record<LawId, LawProperty>;

/**
 * The laws about delivery order. They hold for any model of loss and jitter, as long as arrival times depend on the
 * seed and not on the stream count.
 */
export const orderingLaws: readonly LawId[] = [
  "stream-order",
  "recurrence",
  "more-streams",
  "spare-streams",
  "worst-delay",
];

/** Generates a config with its `streams`. Times are from 1e-6 to 1e13, and edge values such as 0 streams occur. */
export function runs<Further = unknown>(
  overrides: Overrides<Omit<Run, "variation">> & WithFurther<Further> = {},
): Arbitrary<Run & Further> {
  const scope = narrowScope(arbitraries.WORKING_SCOPE, overrides as Inputs, [...RUN_FIELDS, "further"]);
  return withFurther(arbitraries.runs(scope), overrides.further) as Arbitrary<Run & Further>;
}

/** Generates `samples`, of magnitude 1e-6 to 1e13, and a `p`. The list may be empty, and `p` outside 0 to 100. */
export function samplings(overrides: Overrides<Omit<Sampling, "variation">> = {}): Arbitrary<Sampling> {
  return arbitraries.samplings(narrowScope(arbitraries.WORKING_SCOPE, overrides, arbitraries.SAMPLING_FIELDS));
}
