// The greeting: the first request to each new process of a port. It shows that the port speaks the protocol. Its answer
// is 7/3, so it also shows whether the port prints all 17 digits.
import type { FunctionName } from "../model/functions.ts";
import { type Caller, optionFor } from "./caller.ts";
import { classifyExit, describeEnding, type Ending } from "./child.ts";
import type { Command } from "./command.ts";
import { PortError, type Reply } from "./connection.ts";
import type { ByName } from "./named.ts";
import { CRLF_SHEBANG, hasCrlfShebang, whyNoStart } from "./no-start.ts";
import { type Request, singleMessageRun } from "./request.ts";

const SEVEN_THIRDS = 7 / 3;
/** The usual greeting. Its samples are integers, so that a port in any locale can parse them. */
export const MEAN_GREETING: Request = { name: "mean", samples: [1, 2, 4], p: 50 };
/**
 * Requests whose answer is 7/3 with no arithmetic at all. If these answers are wrong too, the fault is in printing and
 * not in `mean`.
 */
const PRECISION_PROBES: Record<FunctionName, Request> = {
  percentile: { name: "percentile", p: 50, samples: [SEVEN_THIRDS, SEVEN_THIRDS, SEVEN_THIRDS] },
  mean: { name: "mean", p: 50, samples: [SEVEN_THIRDS] },
  summarize: { name: "summarize", p: 50, samples: [SEVEN_THIRDS, SEVEN_THIRDS, SEVEN_THIRDS] },
  simulate: singleMessageRun(SEVEN_THIRDS),
};
/** The exit status of cmd.exe, or of the Microsoft Store's `python` stub, if the program is not installed. */
const NOT_FOUND_ON_WINDOWS = 9009;
const LOOKS_LIKE_THE_ANSWER = /2[.,]333/;

export interface GreetingOptions {
  /** The functions that may be asked for. */
  readonly functions: readonly FunctionName[];
  /** Set only for the user's modified simulator: values for its extra config fields, which it may need. */
  readonly further?: ByName;
}

function precisionProbes({ functions, further }: GreetingOptions): Request[] {
  return Object.values(PRECISION_PROBES)
    .filter(({ name }) => functions.includes(name as FunctionName))
    .map((request) => (request.name === "simulate" && further ? { ...request, further } : request));
}

export function greetingFor(options: GreetingOptions): Request {
  return options.functions.includes("mean") ? MEAN_GREETING : precisionProbes(options)[0];
}

function isShortened(value: number): boolean {
  const digits = String(value).length - 1;
  return digits > 1 && digits < 17 && Math.abs(value - SEVEN_THIRDS) < Math.max(10 ** (1 - digits), 2 ** -22);
}

/**
 * Returns the number in a reply that should be 7/3, or undefined if the port lacks the function.
 *
 * A modified simulator (`further` is set) may refuse the request, or round its results on purpose. So ignore its
 * delays, and test the last number of a statistic's answer. That is a sample, if the port prints its samples back.
 */
function numberToTest(reply: Reply, request: Request, { further }: GreetingOptions): number | undefined {
  if (reply instanceof PortError) {
    if (reply.errorKind === "unsupported" || (reply.errorKind === "error" && further)) return undefined;
    throw new PortError("broken", reply.message, reply.details);
  }
  if (!further) return reply[0];
  return "samples" in request ? reply.at(-1) : undefined;
}

/** Throws if the reply to the greeting is unusable, or if every function of the port prints too few digits. */
export async function requireAllDigits(
  first: Reply,
  options: GreetingOptions,
  ask: (request: Request) => Promise<Reply>,
): Promise<void> {
  if (numberToTest(first, greetingFor(options), options) === SEVEN_THIRDS) return;
  let shortened: PortError | undefined;
  for (const request of precisionProbes(options)) {
    const value = numberToTest(await ask(request), request, options);
    if (value === undefined) continue;
    if (!isShortened(value)) return;
    const message =
      `The port shortens numbers: ${SEVEN_THIRDS} needs 17 digits. Either it prints too few (use %.17g or the ` +
      "language's shortest round-trip form), or it computes in float32 (use 64-bit floats).";
    shortened ??= new PortError("broken", message, { request, output: `ok ${value}` });
  }
  if (shortened) throw shortened;
}

/** The output of a process that gave no first answer. `ending` is undefined if it timed out. */
export interface Silence {
  readonly ending?: Ending;
  readonly chatter: string;
  readonly stderr: string;
}

export function whyLate(
  { startupTimeout, caller }: { startupTimeout: number; caller: Caller },
  requirement: string,
): string {
  return (
    `The port gave no first answer within ${startupTimeout} s. It must ${requirement}. ` +
    `If it is still building, build it first or raise ${optionFor(caller, "startupTimeout")}.`
  );
}

/** Says why the greeting got no answer. The kind is `hang` or `killed` if a retry may help, and otherwise `broken`. */
export function whyNoFirstAnswer(silence: Silence, target: Command, request: Request, ifLate: string): PortError {
  const { ending, chatter, stderr } = silence;
  const broken = (message: string, output?: string): PortError => new PortError("broken", message, { request, output });
  if (ending?.failure) return new PortError("broken", whyNoStart(ending.failure, target));
  if (ending?.status === NOT_FOUND_ON_WINDOWS) return broken(whyNoStart({ code: "ENOENT" }, target), stderr);
  if (ending && hasCrlfShebang(target)) return broken(CRLF_SHEBANG, stderr);
  // Read as UTF-8, each plain character of UTF-16 comes with a zero byte.
  if (/\\u\{0\}.\\u\{0\}.\\u\{0\}/.test(chatter)) {
    return broken("The port writes UTF-16. Set its output encoding to UTF-8 or ASCII.");
  }
  if (LOOKS_LIKE_THE_ANSWER.test(chatter)) {
    return broken("The port printed its result, but an answer is a line that starts with `ok` and a space.", chatter);
  }
  if (/^ok /m.test(stderr) && LOOKS_LIKE_THE_ANSWER.test(stderr)) {
    return broken("The port printed its answer on stderr. Answers go to stdout.", stderr);
  }
  const details = { request, output: `${chatter}\n${stderr}`.trim() };
  if (!ending) return new PortError("hang", ifLate, details);
  const message = `The port ${describeEnding(ending)} before its first answer. Send it the request by hand to see why.`;
  return new PortError(classifyExit(ending) === "killed" ? "killed" : "broken", message, details);
}
