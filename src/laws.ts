// holcheck/laws: each law as a fast-check property of any implementation, and the arbitraries behind them.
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

/** The fast-check that these properties are made with. The types of another copy do not match its own. */
export * as fc from "fast-check";
export type { Implementation, LawId, Run, Sampling };

/** For any field: the value to pin it to, or an arbitrary to draw it from. */
export type Overrides<T> = { [Field in keyof T]?: T[Field] | Arbitrary<T[Field]> };
export type Inputs = Overrides<Omit<Run & Sampling, "variation">> & WithFurther<Record<string, unknown>>;

export interface WithFurther<Further> {
  /** A team's own fields. Each becomes a key of the config. */
  further?: { [Field in keyof Further]: Further[Field] | Arbitrary<Further[Field]> };
}

export interface PropertyOptions {
  /** Allows only the slack that the law states for Go's own arithmetic, and no other rounding. */
  strict?: boolean;
  /** Draws times and samples of any magnitude, and not just from the working range. */
  extremes?: boolean;
  /** Narrows the inputs, as for `runs` and `samplings`. Each law takes the fields that it has. */
  inputs?: Inputs;
}

export interface LawProperty {
  readonly title: string;
  /** The implementation needs only the functions that this law calls. */
  property(implementation: Partial<Implementation>, options?: PropertyOptions): IAsyncProperty<[Run | Sampling]>;
}

/** Known by its method, since the caller's fast-check may be another copy than ours. */
function isArbitrary(value: unknown): value is Arbitrary<unknown> {
  return typeof Object(value).generate === "function";
}

/** Gives the value back, unless the model would refuse it in that field. */
function possible(field: string, value: unknown): unknown {
  if (field === "samples" && !Array.isArray(value)) refuse(field, "an array of numbers", value);
  const usual = arbitraries.SAMPLING_FIELDS.includes(field)
    ? { name: "percentile", samples: [], p: 50 }
    : { name: "simulate", ...BOOK, count: 1, streams: 1 };
  validateRequest({ ...usual, [field]: value } as Request);
  return value;
}

/** The same for a team's own field. */
function possibleFurther(field: string, value: unknown): unknown {
  if ([...RUN_FIELDS, "variation"].includes(field)) refuse("a further field", "one that a run lacks", field);
  possible("further", { [field]: value });
  return value;
}

function arbitrariesFor(overrides: object, checked: typeof possible): Record<string, Arbitrary<unknown>> {
  const given = Object.entries(overrides).filter(([, value]) => value !== undefined);
  const entries = given.map(([field, value]) => [
    field,
    isArbitrary(value) ? value.map((one) => checked(field, one)) : fc.constant(checked(field, value)),
  ]);
  return Object.fromEntries(entries);
}

function narrowed(scope: arbitraries.Scope, overrides: Inputs, fields: readonly string[]): arbitraries.Scope {
  refuseUnknownKeys("a field", overrides, fields);
  return { ...scope, given: arbitrariesFor({ ...overrides, further: undefined }, possible) };
}

/** Adds a team's own fields to each input. */
function withFurther<T>(inputs: Arbitrary<T>, further: unknown = {}): Arbitrary<T> {
  if (!isObject(further) || isArbitrary(further)) refuse("further", "an object with a key for each field", further);
  const own = arbitrariesFor(further, possibleFurther);
  return arbitraries.withGiven({ given: own }, Object.keys(own), inputs);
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
      const scope = narrowed(extremes ? arbitraries.WHOLE_DOMAIN : arbitraries.WORKING_SCOPE, inputs, fields);
      const further = law.calls.includes("simulate") ? inputs.further : undefined;
      const ask = askFunctions(implementation);
      return fc.asyncProperty(withFurther(law.inputs(scope), further), async (input) => {
        fc.pre(law.applies(input));
        const values = Object.fromEntries(Object.entries(input).filter(([key]) => Object.hasOwn(further ?? {}, key)));
        const port = implementationOn(async (request) => {
          const answer = await ask({ ...request, further: values } as Request);
          // A run with further fields may drop messages, but a law needs a delay for each.
          requireLength(request, answer.length);
          return answer;
        });
        const breach = await law.test(port, input, strict ? STRICT : roundingTolerance());
        if (breach) throw new Error(breach.message);
      });
    },
  };
}

export const laws = Object.fromEntries(Object.keys(LAWS).map((id) => [id, toProperty(id as LawId)])) as Record<
  LawId,
  LawProperty
>;

/** The laws that hold whatever decides when a message arrives, as long as the seed fixes it and the streams do not. */
export const orderingLaws: readonly LawId[] = [
  "stream-order",
  "recurrence",
  "more-streams",
  "spare-streams",
  "worst-delay",
];

/** A config with its `streams`, from the working range, guarded values included. */
export function runs<Further = unknown>(
  overrides: Overrides<Omit<Run, "variation">> & WithFurther<Further> = {},
): Arbitrary<Run & Further> {
  const scope = narrowed(arbitraries.WORKING_SCOPE, overrides as Inputs, [...RUN_FIELDS, "further"]);
  return withFurther(arbitraries.runs(scope), overrides.further) as Arbitrary<Run & Further>;
}

/** `samples` and a `p`, from the working range. There may be no samples, and p may lie outside 0 to 100. */
export function samplings(overrides: Overrides<Omit<Sampling, "variation">> = {}): Arbitrary<Sampling> {
  return arbitraries.samplings(narrowed(arbitraries.WORKING_SCOPE, overrides, arbitraries.SAMPLING_FIELDS));
}
