// Asks the reference, and keeps of each answer what a recording holds.
import { isDeepStrictEqual } from "node:util";
import { digest } from "../check/judge/digest.ts";
import { stretchSums } from "../check/judge/stretches.ts";
import type { Question, Recorded } from "../check/plan/recording.ts";
import { type Answer, NotSent, PortError } from "../port/connection.ts";
import { type Request, resultLength } from "../port/request.ts";
import type { Session } from "../port/session.ts";

/** A question, and what came of it. */
export interface Asked extends Question {
  readonly recorded: Recorded;
  /** Set where the simulator refused the request, or its adapter could not pass a run on. */
  readonly error?: PortError;
  /** The size of the largest finite number in the answer. */
  readonly peak: number;
}

/** Of a run with more than `whole` delays, only some are kept: the first few, and more spread up to the last. */
const KEPT = { whole: 48, first: 8, spread: 16 };

function indicesIn(length: number): number[] {
  const { first, spread } = KEPT;
  const later = Array.from({ length: spread }, (_, i) => first - 1 + ((i + 1) * (length - first)) / spread);
  return [...Array(first).keys(), ...later.map(Math.round)];
}

/** A reference may print its results in any order, as from a Go map. */
function inOrderOfNames({ named }: Answer): Recorded["named"] {
  return named && Object.fromEntries(Object.entries(named).sort(([a], [b]) => (a < b ? -1 : 1)));
}

function toRecorded(request: Request, answer: Answer): Recorded {
  if ("samples" in request) {
    const echo = answer.subarray(resultLength(request));
    const changesSamples = echo.some((sample, i) => sample !== request.samples[i]) || undefined;
    return { answer: [...answer.subarray(0, resultLength(request))], named: inOrderOfNames(answer), changesSamples };
  }
  const { length } = answer;
  if (length <= KEPT.whole) return { answer: [...answer] };
  const indices = indicesIn(length);
  return {
    answer: indices.map((i) => answer[i]),
    long: { length, indices, sha256: digest(answer), sums: stretchSums(answer) },
  };
}

/**
 * Whether the adapter could not pass a run on, as with -1 streams for an unsigned field. The simulator never saw it.
 */
export function isUnsent({ request, error }: Pick<Asked, "request" | "error">): boolean {
  return request.name === "simulate" && error?.errorKind === "unsupported" && !error.details.cause;
}

/** Throws a `PortError` for any error that `Asked` has no place for. Nothing more is sent after that. */
export async function askAll(session: Session, questions: readonly Question[]): Promise<Asked[]> {
  let errorKind: PortError | undefined;
  const ask = async ({ check, request, samplesFrom }: Question): Promise<Asked | undefined> => {
    try {
      const answer = await session.ask(request, () => !errorKind);
      const peak = answer.reduce((most, x) => (Number.isFinite(x) ? Math.max(most, Math.abs(x)) : most), 0);
      return { check, request, samplesFrom, recorded: toRecorded(request, answer), peak };
    } catch (error) {
      if (error instanceof NotSent) return undefined;
      if (!(error instanceof PortError)) throw error;
      if (error.errorKind !== "error" && !isUnsent({ request, error })) errorKind ??= error;
      return { check, request, samplesFrom, recorded: { answer: [], refused: true }, error, peak: 0 };
    }
  };
  const asked = await Promise.all(questions.map(ask));
  // Only its end shows that the process gave no surplus answer.
  await session.finish();
  const fault = errorKind ?? session.fault;
  if (fault) throw fault;
  return asked as Asked[];
}

/** Two refusals are the same, whatever their words. */
export function isSameAnswer(a: Asked, b: Asked): boolean {
  return a.error?.errorKind === b.error?.errorKind && isDeepStrictEqual(a.recorded, b.recorded);
}
