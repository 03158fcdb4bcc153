// Records the cases that the user wrote: the requests in the file of --cases, or those in the recording that is being
// replaced.
import { comparisonCheckFor } from "../check/checks/table.ts";
import type { FieldValues, Recording } from "../check/plan/recording.ts";
import type { FunctionName } from "../model/functions.ts";
import { describeError, PortError } from "../port/connection.ts";
import { describeListedFields } from "../port/fields.ts";
import { namesOnlyInSecond, respellNames } from "../port/named.ts";
import { formatRequest, functionOf, furtherOf, type Request } from "../port/request.ts";
import { callPort, excerpt } from "../port/text.ts";
import { UsageError } from "../usage-error.ts";
import { type Asked, isRejectedByAdapter, type Recorder } from "./recorder.ts";
import { firstValues, matchNames, renameFields } from "./values.ts";

export interface OwnCase {
  readonly request: Request;
  /** The start of an error message about this case: its location, such as "cases.txt, line 3", or how to fix it. */
  readonly prefix: string;
}

/** Returns the user's cases from an earlier recording, with each renamed field under its new name. */
export function carryOverCases(earlier: Recording, fields: FieldValues): OwnCase[] {
  const names = matchNames(earlier.fields, fields);
  return earlier.ownCases.map((request) => ({
    request: renameFields(request, names),
    prefix: `Edit the earlier recording's case \`${excerpt(formatRequest(request))}\`, and give it with --cases`,
  }));
}

/** Returns the case with its fields spelled as in `fields`. Throws if it has a field that the program does not take. */
export function respellCase({ request, prefix }: OwnCase, fields: FieldValues): OwnCase {
  if (request.name !== "simulate") return { request, prefix };
  const further = respellNames(fields, furtherOf(request));
  const [unknown] = namesOnlyInSecond(fields, further);
  if (!unknown) return { request: { ...request, further }, prefix };
  throw new UsageError(`${prefix}: the program does not take the field ${unknown}: ${describeListedFields(fields)}.`);
}

/** Records the cases that call one of `functions`. A field that a case leaves out gets its first value. */
export async function recordOwnCases(
  recorder: Recorder,
  cases: readonly OwnCase[],
  fields: FieldValues,
  functions: readonly FunctionName[],
): Promise<Asked[]> {
  const questions = cases
    .filter(({ request }) => functions.includes(functionOf(request)))
    .map(({ request, prefix }) => {
      const further = request.name === "simulate" && { further: { ...firstValues(fields), ...request.further } };
      const check = comparisonCheckFor(functionOf(request));
      return { prefix, check, request: { ...request, ...further, anyDepth: true } };
    });
  try {
    const asked = await recorder.askInLimits(questions);
    const unsent = asked.find(isRejectedByAdapter);
    if (unsent) throw unsent.error;
    return asked;
  } catch (error) {
    const culprit = error instanceof PortError && questions.find(({ request }) => request === error.details.request);
    throw culprit
      ? new UsageError(`${culprit.prefix}: ${callPort("program", describeError(error as PortError))}`)
      : error;
  }
}
