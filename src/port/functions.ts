// A port that is a set of functions in this process.
import inspector from "node:inspector";
import { isDeepStrictEqual, types } from "node:util";
import { meanBound } from "../mean-bound.ts";
import type { PortFunctions } from "../model/functions.ts";
import { call, configFor, copyResult } from "./call.ts";
import { nextTurn, nowMs } from "./clock.ts";
import {
  type Answer,
  CHANGES_INPUT,
  type Connection,
  type Port,
  PortError,
  type Reply,
  withNamed,
} from "./connection.ts";
import { finishesInTime, type Steps } from "./interrupt.ts";
import type { Request, SamplesRequest, SimulateRequest } from "./request.ts";
import { describeThrown } from "./thrown.ts";
import { AdaptiveTimeout, maxCost } from "./timeout.ts";

/** Yield to the event loop after this many ms of calls, so that a test runner stays responsive. */
const TURN_MS = 20;

/** Whether two calls returned the same statistics, allowing for the rounding error of a mean. */
function areSameStatistics(a: Float64Array, b: Float64Array, samples: readonly number[]): boolean {
  if (isDeepStrictEqual(a, b)) return true;
  const rounding = 2 * meanBound(samples);
  return a.every((value, i) => Object.is(value, b[i]) || Math.abs(value - b[i]) <= rounding);
}

/** Whether an earlier `result` still equals the `copy` that was made when it was returned. */
function isIntact(result: unknown, request: Request, copy: Float64Array): boolean {
  try {
    return isDeepStrictEqual(copyResult(result, request), copy);
  } catch {
    // The result has been changed so much that it is no longer valid.
    return false;
  }
}

class FunctionConnection implements Connection {
  readonly #port: PortFunctions;
  readonly #timer: AdaptiveTimeout;
  #hasTimedOut = false;
  /** For each function, its latest result and a copy of it, to detect a function that reuses its result buffer. */
  readonly #latest = new Map<string, { request: Request; result: unknown; copy: Float64Array }>();

  constructor(port: PortFunctions, timer: AdaptiveTimeout) {
    this.#port = port;
    this.#timer = timer;
  }

  async exchange(requests: readonly Request[], onReply: (reply: Reply) => void): Promise<PortError | undefined> {
    const replies: Reply[] = [];
    const cost = maxCost(requests);
    const finishing = finishesInTime(this.#answerAll(requests, replies), () => TURN_MS + this.#timer.limitMs(cost));
    const hasSettled = await this.#timer.waitFor(finishing, () => cost);
    this.#hasTimedOut = !hasSettled || !(await finishing);
    for (const reply of replies) onReply(reply);
    const request = requests.at(replies.length);
    if (!request) return undefined;
    const what = hasSettled
      ? `\`${request.name}\` did not return`
      : `The promise from \`${request.name}\` did not settle`;
    return new PortError("hang", `${what} ${this.#timer.describe()}`, { request });
  }

  async close(): Promise<undefined> {}

  async kill(): Promise<void> {}

  /** Calls the functions one request at a time, as a process would, and appends to `replies`. */
  *#answerAll(requests: readonly Request[], replies: Reply[]): Steps<void> {
    let turnAt = nowMs() + TURN_MS;
    for (const request of requests) {
      const began = nowMs();
      const reply = yield* this.#reply(request);
      if (this.#hasTimedOut) return;
      replies.push(reply);
      this.#timer.noteTime(request, nowMs() - began);
      this.#timer.noteAnswer();
      if (nowMs() > turnAt) {
        yield nextTurn();
        turnAt = nowMs() + TURN_MS;
      }
    }
  }

  *#reply(request: Request): Steps<Reply> {
    try {
      if (request.name === "simulate") return yield* this.#simulate(request);
      if ("samples" in request) return yield* this.#callWithBothArrayTypes(request);
      return copyResult(yield* this.#call(request), request);
    } catch (thrown) {
      if (types.isNativeError(thrown) && thrown instanceof PortError) return thrown;
      return new PortError("error", `\`${request.name}\` threw an error.`, { request, output: describeThrown(thrown) });
    }
  }

  *#call(request: Request, input?: unknown): Steps<unknown> {
    const result = call(this.#port, request, input);
    return "then" in Object(result) ? yield result : result;
  }

  /**
   * Calls the function with `input`, and returns a copy of its result. Throws if that overwrote the previous result.
   */
  *#answer(request: Request, input: unknown): Steps<Answer> {
    const result = yield* this.#call(request, input);
    const copy = copyResult(result, request);
    const before = this.#latest.get(request.name);
    this.#latest.set(request.name, { request, result, copy });
    if (!before || isIntact(before.result, before.request, before.copy)) return copy;
    const message = `\`${request.name}\` overwrites the result of the call before. Return a new one each time.`;
    throw new PortError("side-effect", message, { request, cause: "reuses-result" });
  }

  *#simulate(request: SimulateRequest): Steps<Reply> {
    const config = configFor(request);
    const answer = yield* this.#answer(request, config);
    if (isDeepStrictEqual(config, configFor(request))) return answer;
    const message =
      "`simulate` changes the config that it is given. Go passes a copy: keep defaults in local variables.";
    return new PortError("side-effect", message, { request, cause: CHANGES_INPUT, answer });
  }

  /** Calls a statistic with a plain array and with a Float64Array. The two results must agree. */
  *#callWithBothArrayTypes(request: SamplesRequest): Steps<Reply> {
    const { name, samples } = request;
    const [plain, typed] = [samples.slice(), new Float64Array(samples)];
    const answer = yield* this.#answer(request, plain);
    const typedAnswer = yield* this.#answer(request, typed);
    if (!areSameStatistics(answer, typedAnswer, samples)) {
      const hint = name === "mean" ? "" : " Without a comparator, `sort` orders a plain array as text.";
      const message =
        `\`${name}\` gives ${answer.join(" ")} for a plain array, then ${typedAnswer.join(" ")} for a Float64Array ` +
        `of the same samples.${hint}`;
      return new PortError("side-effect", message, { request });
    }
    if (plain.length !== samples.length) {
      const message = `\`${name}\` changes how many samples its caller has. The reference leaves them alone.`;
      return new PortError("side-effect", message, { request, cause: CHANGES_INPUT, answer });
    }
    // Append the samples as they are after the call, as the line protocol does, so that any change to them is seen.
    const echoed = new Float64Array(answer.length + samples.length);
    echoed.set(answer);
    echoed.set(samples.every((x, i) => x === plain[i]) ? typed : plain, answer.length);
    return withNamed(echoed, answer.named);
  }
}

/**
 * Wraps functions as a `Port`. `timeout` is in seconds. Under a debugger there is no timeout by default, since a
 * function may be stopped at a breakpoint. Coverage tools use the inspector too, but only a debugger gives it a URL.
 */
export function functionPort(port: PortFunctions, timeout?: number): Port {
  const timer = new AdaptiveTimeout({
    timeout: timeout ?? (inspector.url() ? Infinity : undefined),
    caller: "library",
  });
  return { connect: async () => new FunctionConnection(port, timer), canReset: false, starts: 0 };
}
