// A port that is a set of functions in this process.
import { inspect, isDeepStrictEqual, types } from "node:util";
import { type Awaitable, type Implementation, plainConfig, plainSeed, SUMMARY_FIELDS } from "../model/functions.ts";
import { nextTurn, nowMs } from "./clock.ts";
import { type Connection, type Port, PortError, type Reply, requireLength, unsupported } from "./connection.ts";
import { greatestCost, Patience } from "./patience.ts";
import type { Request, SamplesRequest, SimulateRequest } from "./request.ts";
import { excerpt } from "./text.ts";

export interface PortFunctions extends Partial<Implementation> {
  /** Optional: the first draws that `simulate` would use for this seed. */
  random?(seed: number | bigint, count: number): Awaitable<ArrayLike<number>>;
}

/** The longest that calls may follow each other before the event loop gets a turn. A test runner needs its turns. */
const TURN_MS = 20;

function kindOf(value: unknown): string {
  if (value === undefined || value === null) return String(value);
  return Array.isArray(value) ? "an array" : typeof value === "object" ? "an object" : `a ${typeof value}`;
}

function malformed(request: Request, what: string): PortError {
  return new PortError("malformed", `${request.name} returned ${what}.`, { request });
}

function toNumber(value: unknown, request: Request, where = ""): number {
  if (typeof value === "number") return value;
  throw malformed(request, `${kindOf(value)}${where}, where it must return a number`);
}

function toList(result: unknown, request: Request): Float64Array {
  const list = Object(result) as ArrayLike<unknown>;
  const { length } = list;
  if (!Number.isInteger(length))
    throw malformed(request, `${kindOf(result)}, where it must return an array of numbers`);
  requireLength(request, length);
  return new Float64Array(length).map((_, i) => toNumber(list[i], request, " in its array"));
}

function summaryValues(result: unknown, request: Request): number[] {
  if (typeof result !== "object" || result === null || Array.isArray(result)) {
    throw malformed(request, `${kindOf(result)}, where it must return an object with ${SUMMARY_FIELDS.join(", ")}`);
  }
  return SUMMARY_FIELDS.map((field) => {
    if (field in result) return toNumber((result as Record<string, unknown>)[field], request, ` as \`${field}\``);
    // Only plain names are repeated, since they go into the message.
    const names = Object.keys(result).filter((name) => /^\w{1,40}$/.test(name));
    const alike = names.filter((name) => name.toLowerCase() === field);
    const has = (alike.length > 0 ? alike : names.slice(0, 8)).map((name) => `\`${name}\``).join(", ");
    throw malformed(request, `no \`${field}\`${has ? `; it has ${has}` : ""}`);
  });
}

/** Anything may be thrown, even a thing that throws in its turn when it is read. */
function describeThrown(thrown: unknown): string {
  try {
    return excerpt(types.isNativeError(thrown) ? `${thrown.name}: ${thrown.message}` : inspect(thrown));
  } catch {
    return "a value that cannot be read";
  }
}

/** Two calls may round a mean otherwise, by an ulp of the largest sample for each addition. */
function agree(a: Float64Array, b: Float64Array, samples: readonly number[]): boolean {
  const rounding = samples.length * 2 ** -51 * samples.reduce((most, x) => Math.max(most, Math.abs(x)), 0);
  return a.every((value, i) => Object.is(value, b[i]) || Math.abs(value - b[i]) <= rounding);
}

class FunctionConnection implements Connection {
  readonly #port: PortFunctions;
  readonly #patience: Patience;
  #isGivenUp = false;
  /** For each function, whether its latest result still holds what it did. */
  readonly #intact = new Map<string, () => boolean>();

  constructor(port: PortFunctions, patience: Patience) {
    this.#port = port;
    this.#patience = patience;
  }

  async exchange(requests: readonly Request[], onReply: (reply: Reply) => void): Promise<PortError | undefined> {
    let next = 0;
    // One call at a time, as a process would take them.
    const answerAll = async (): Promise<void> => {
      for (let turnAt = nowMs() + TURN_MS; next < requests.length; next++) {
        const reply = await this.#reply(requests[next]);
        if (this.#isGivenUp) return;
        onReply(reply);
        if (nowMs() > turnAt) {
          await nextTurn();
          turnAt = nowMs() + TURN_MS;
        }
        this.#patience.heard(requests[next]);
      }
    };
    if (await this.#patience.waitFor(answerAll(), () => greatestCost(requests.slice(next, next + 1)))) return undefined;
    this.#isGivenUp = true;
    const request = requests[next];
    const message = `The promise from \`${request.name}\` did not settle ${this.#patience.describe()}.`;
    return new PortError("hang", message, { request });
  }

  async close(): Promise<undefined> {}

  async kill(): Promise<void> {}

  async #reply(request: Request): Promise<Reply> {
    try {
      if (typeof this.#port[request.name] !== "function") return unsupported(request);
      if (request.name === "simulate") return await this.#simulate(request);
      if (request.name !== "random") return await this.#statisticOfBothKinds(request);
      return toList(await this.#port.random?.(plainSeed(request.seed), request.count), request);
    } catch (thrown) {
      if (types.isNativeError(thrown) && thrown instanceof PortError) return thrown;
      return new PortError("error", `\`${request.name}\` threw an error.`, { request, output: describeThrown(thrown) });
    }
  }

  async #simulate(request: SimulateRequest): Promise<Reply> {
    const config = plainConfig(request);
    const result = await this.#port.simulate?.(config, request.streams);
    const answer = toList(result, request);
    this.#watchResult(request, () => Float64Array.from(result as ArrayLike<number>));
    if (isDeepStrictEqual(config, plainConfig(request))) return answer;
    const message =
      "`simulate` changes the config that it is given. Go passes a copy: keep defaults in local variables.";
    return new PortError("side-effect", message, { request, cause: "changes-input", answer });
  }

  #watchResult(request: Request, read: () => unknown): void {
    const isOverwritten = this.#intact.get(request.name)?.() === false;
    const snapshot = read();
    this.#intact.set(request.name, () => isDeepStrictEqual(read(), snapshot));
    if (!isOverwritten) return;
    const message = `\`${request.name}\` overwrites the result of the call before. Return a new one each time.`;
    throw new PortError("side-effect", message, { request, cause: "reuses-result" });
  }

  async #statisticOfBothKinds(request: SamplesRequest): Promise<Reply> {
    const lists = [[...request.samples], Float64Array.from(request.samples)];
    const answer = await this.#statistic(request, lists[0]);
    const typed = await this.#statistic(request, lists[1]);
    if (!agree(answer, typed, request.samples)) {
      const message =
        `\`${request.name}\` gives ${answer.join(" ")} for a plain array, then ${typed.join(" ")} for a Float64Array ` +
        "of the same samples. Without a comparator, `sort` orders a plain array as text.";
      return new PortError("side-effect", message, { request });
    }
    const isUnchanged = (list: ArrayLike<number>): boolean =>
      list.length === request.samples.length && request.samples.every((x, i) => x === list[i]);
    const changed = lists.find((list) => !isUnchanged(list));
    if (request.name === "percentile" && (changed ?? lists[1]).length === request.samples.length) {
      // As in the protocol, `percentile` shows what became of its samples.
      const echoed = new Float64Array(1 + request.samples.length);
      echoed.set(answer);
      echoed.set(changed ?? lists[1], 1);
      return echoed;
    }
    if (!changed) return answer;
    const message = `\`${request.name}\` changes the samples that it is given. The reference works on a copy.`;
    return new PortError("side-effect", message, { request, cause: "changes-input", answer });
  }

  async #statistic(request: SamplesRequest, samples: ArrayLike<number>): Promise<Float64Array> {
    const port = this.#port;
    if (request.name === "mean") return Float64Array.of(toNumber(await port.mean?.(samples), request));
    if (request.name === "percentile")
      return Float64Array.of(toNumber(await port.percentile?.(samples, request.p), request));
    const summary = await port.summarize?.(samples);
    const values = summaryValues(summary, request);
    this.#watchResult(request, () => ({ ...summary }));
    return Float64Array.from(values);
  }
}

/** `timeout` is in seconds. */
export function functionPort(port: PortFunctions, timeout?: number): Port {
  const patience = new Patience(timeout);
  return { connect: async () => new FunctionConnection(port, patience), restarts: false, starts: 0 };
}
