// The requests of a stored report, which --replay sends before any other.
import type { Request } from "../../port/request.ts";
import type { Case } from "../judge/case.ts";
import type { Plan } from "../plan.ts";
import type { Dispatcher } from "./dispatcher.ts";

/** A case whose request has been sent already. */
export interface StoredCase {
  readonly check: string;
  readonly testCase: Case;
  readonly reply: Promise<Float64Array>;
  /** What its process had been sent before. */
  readonly history: () => Request[];
}

/** Sends the requests of each finding in order, on a fresh process, and lets that process end. */
export async function sendStoredRequests(dispatcher: Dispatcher, { settings, selection }: Plan): Promise<StoredCase[]> {
  const stored: StoredCase[] = [];
  for (const { check, requests: all, law } of settings.replay?.findings ?? []) {
    if (!selection.has(check)) continue;
    const requests = all.filter((request) => !dispatcher.exclusionOf(request));
    const ask = dispatcher.askFor(check, { ofAnyFunction: true });
    const cases = requests.map((request, i): StoredCase => {
      const testCase: Case = law ? { kind: "law", law, request } : { kind: "compare", request };
      return { check, testCase, reply: ask(request), history: () => requests.slice(0, i) };
    });
    await Promise.allSettled(cases.map(({ reply }) => reply));
    await dispatcher.session.finish();
    stored.push(...cases);
  }
  return stored;
}
