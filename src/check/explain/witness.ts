// A witness is a request that shows one fault. This finds the part that a failing request is a witness against.
import { sameStatistic } from "../../laws/percentile.ts";
import { rounding } from "../../laws/tolerance.ts";
import { SUMMARY_FIELDS, SUMMARY_PERCENTILES } from "../../model/functions.ts";
import type { Ask } from "../../port/connection.ts";
import type { Request } from "../../port/request.ts";
import type { FailedCase } from "../checks/failure-log.ts";
import { deciding, type Failure, type Judgement, unlessTrouble } from "../judge/failure.ts";
import { compareVerdicts } from "../verdict.ts";
import { fieldsOf, isBefore, lastPartOf, PART, type Part, spaced } from "./parts.ts";

/** Gives how a request fails, or nothing where it passes. It sends its first requests before it awaits one. */
export type Test = (ask: Ask, request: Request) => Judgement;

export interface Witness {
  readonly request: Request;
  readonly failure: Failure;
  readonly test: Test;
  /** Whether the test is a law or a statistic, which no single wrong number shows. */
  readonly isByLaw: boolean;
  /** Missing for a fault of state or of the process. */
  readonly part?: Part;
  /** The failed case that it was found from. */
  readonly origin: FailedCase;
}

/** Whether two numbers are one, but for the ways in which a faulty model rounds and overflows. */
export function isNear(a: number, b: number): boolean {
  return a === b || Math.abs(a / b - 1) <= 1e-9;
}

/** A gross fault in one part may change how another rounds. So a slight error is never taken for a gross one. */
export function isSlight(failure: Failure): boolean {
  const { verdict, expected, actual, index = 0 } = failure;
  if (verdict !== "wrong" || !expected || !actual) return false;
  const run = deciding(failure);
  // A few units in the last place of the run's last send time.
  const ofClock = run.name === "simulate" ? 2 ** -48 * run.count * run.intervalMs : 0;
  return isNear(actual[index], expected[index]) || Math.abs(actual[index] - expected[index]) <= ofClock;
}

/** Whether a second failure is of the same kind as a first. */
export function failsAlike(first: Failure, second: Failure | undefined): second is Failure {
  const isOfState = (failure: Failure): boolean => failure.stage === "state";
  return (
    second?.verdict === first.verdict &&
    second.trouble === first.trouble &&
    second.cause === first.cause &&
    second.subject === first.subject &&
    isOfState(second) === isOfState(first) &&
    (isSlight(first) || !isSlight(second))
  );
}

/** Whether a result is better than a failure. A request that could not be sent is neither better nor the same. */
export function isBetter(result: Failure | undefined, than: Failure): boolean {
  if (!result) return true;
  if (isSlight(result) && !isSlight(than)) return true;
  return result.verdict !== "unchecked" && compareVerdicts(result.verdict, than.verdict) < 0;
}

/** The earlier message that the wrong one is delivered together with, where it is later than it should be. */
export function waitedFor(failure: Failure): number | undefined {
  const run = deciding(failure);
  const { index, expected, actual, verdict } = failure;
  if (run.name !== "simulate" || verdict !== "wrong" || !actual || index === undefined) return undefined;
  if (actual[index] <= (expected?.[index] ?? run.rttMs / 2)) return undefined;
  const slack = rounding().slack(run, actual)(index, 0);
  for (let i = index - 1; i >= 0; i--) {
    if (Math.abs(actual[i] - (index - i) * run.intervalMs - actual[index]) <= slack) return i;
  }
  return undefined;
}

/** The same witness on another request, where that fails in the same way. */
export async function retest(witness: Witness, ask: Ask, request: Request): Promise<Witness | undefined> {
  const failure = await witness.test(ask, request);
  if (!failsAlike(witness.failure, failure)) return undefined;
  return { ...witness, failure, request: witness.isByLaw ? request : deciding(failure) };
}

/** The test of a summary against the port's own `percentile` and `mean`, where those may be asked for. */
export function beyondItsFields(test: Test, wrongFields: (request: Request, actual: Float64Array) => number[]): Test {
  return async (ask, request) => {
    if (request.name !== "summarize") return test(ask, request);
    const own = fieldsOf(request).map((field) => unlessTrouble(ask(field)));
    const [failure, ...alone] = await Promise.all([test(ask, request), ...own]);
    const { actual, expected } = failure ?? {};
    if (failure?.verdict !== "wrong" || failure.cause || actual?.length !== 4) return failure;
    const isAsAlone = (i: number): boolean => {
      const value = alone[i]?.[0];
      if (value === undefined) return false;
      return (
        Object.is(value, actual[i]) ||
        sameStatistic(request.samples, SUMMARY_PERCENTILES[i], value, actual[i], rounding())
      );
    };
    const index = wrongFields(request, Float64Array.from(actual)).find((i) => !isAsAlone(i));
    if (index === undefined) return undefined;
    const value = alone[index]?.[0];
    const instead =
      value === undefined
        ? `not ${expected?.[index]}`
        : `where the port's own \`${fieldsOf(request)[index].name}\` gives ${value}`;
    return { ...failure, index, message: `The summary's ${SUMMARY_FIELDS[index]} is ${actual[index]}, ${instead}.` };
  };
}

/** The last part that a failure may lie in, and the requests without it. */
function suspectIn({ request, failure, isByLaw }: Witness, isSpaced: boolean): { part: Part; controls: Request[] } {
  if (isByLaw && failure.stage === "draws" && failure.subject !== "delays") {
    return { part: failure.subject === "jitter" ? PART.jitter : PART.generator, controls: [] };
  }
  const part = lastPartOf(deciding(failure));
  // A port may let messages wait that have a stream each. Only time keeps those apart.
  if (request.name === "simulate" && part !== PART.delivery && !isSpaced && waitedFor(failure) !== undefined) {
    return { part: PART.delivery, controls: [spaced(request, failure.actual ?? [])] };
  }
  return { part, controls: part.controls(request) };
}

/**
 * Switches the parts off from the last, for as long as the request fails. Gives nothing where a request on the way
 * neither passes nor fails in the same way. It ends, since a run is spaced once and each other step leaves a part out.
 */
export async function locate(witness: Witness, ask: Ask, wasSpaced = false): Promise<Witness | undefined> {
  const { part, controls } = suspectIn(witness, wasSpaced);
  const results = await Promise.all(controls.map((control) => witness.test(ask, control)));
  if (controls.length === 0 || results.some((result) => isBetter(result, witness.failure))) return { ...witness, part };
  const [failure] = results;
  if (failure?.verdict !== witness.failure.verdict || failure.trouble || failure.stage === "state") return undefined;
  const simpler = { ...witness, failure, request: witness.isByLaw ? controls[0] : deciding(failure) };
  const last = lastPartOf(deciding(witness.failure));
  if (part === PART.delivery && last !== part) return locate(simpler, ask, true);
  // A law may switch the part on again, in a request of its own.
  const isSimpler = isBefore(lastPartOf(deciding(failure)), last);
  return isSimpler ? locate(simpler, ask, wasSpaced) : { ...witness, part };
}
