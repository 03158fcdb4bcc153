// Judges one case, and loses sight of none of its requests.
import type { Ask, PortError } from "../../port/connection.ts";
import type { Request } from "../../port/request.ts";
import { compareVerdicts } from "../verdict.ts";
import type { Case } from "./case.ts";
import { compare } from "./compare.ts";
import { type Failure, failureOf, type Judgement, type Standard, unlessTrouble } from "./failure.ts";
import { judgeLaw } from "./law.ts";
import { judgeDraws, judgeFirstMessages, judgeSecondStart } from "./own-draws.ts";

export interface Attempt {
  readonly failure?: Failure;
  readonly answers: ReadonlyMap<Request, Float64Array>;
}

/** Runs a step that asks the port. Waits for every request that it sent, even where the step gave up at an error. */
export async function watch<T>(
  ask: Ask,
  step: (ask: Ask) => Promise<T>,
): Promise<{ result?: T; answers: Map<Request, Float64Array>; errors: PortError[] }> {
  const answers = new Map<Request, Float64Array>();
  const errors: PortError[] = [];
  const sent: Promise<unknown>[] = [];
  const watched: Ask = (request) => {
    const answer = ask(request);
    sent.push(
      answer.then(
        (numbers) => answers.set(request, numbers),
        (error) => errors.push(error),
      ),
    );
    return answer;
  };
  const result = await unlessTrouble(step(watched));
  for (const one of sent) await one;
  return { result, answers, errors };
}

async function judgeInTurn(ask: Ask, requests: readonly Request[], standard: Standard): Judgement {
  const failures = await Promise.all(requests.map((request) => compare(ask, request, standard)));
  const [failure] = worstFirst(failures.toReversed());
  if (!failure) return undefined;
  return failure === failures.at(-1) && requests.length > failure.requests.length ? { ...failure, requests } : failure;
}

function worstFirst(failures: readonly (Failure | undefined)[]): Failure[] {
  return failures.filter((one) => one !== undefined).sort((a, b) => compareVerdicts(b.verdict, a.verdict));
}

/** Like a law, each judge sends its first requests before it awaits one. */
function judge(testCase: Case, ask: Ask, standard: Standard): Judgement {
  switch (testCase.kind) {
    case "compare":
      return compare(ask, testCase.request, standard);
    case "law":
      return judgeLaw(ask, testCase.law, testCase.request, standard);
    case "draws":
      return judgeDraws(ask, testCase.request);
    case "first messages":
      return judgeFirstMessages(ask, testCase.request, testCase.seeds);
    case "second start":
      return judgeSecondStart(ask, testCase.request, testCase.answer, standard);
    case "replay":
      return judgeInTurn(ask, testCase.stored.requests, standard);
  }
}

/** A request that got no usable answer is a failure like any other, and the worst one counts. */
export async function attempt(testCase: Case, ask: Ask, standard: Standard): Promise<Attempt> {
  const { result, answers, errors } = await watch(ask, (watched) => judge(testCase, watched, standard));
  // A request that is left out on purpose must not hide one that was never sent.
  const troubles = errors.toSorted((a, b) => Number(a.trouble === "left-out") - Number(b.trouble === "left-out"));
  return { failure: worstFirst([...troubles.map(failureOf), result])[0], answers };
}
