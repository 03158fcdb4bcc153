// `openPort`: starts a port written in any language, and exposes it as four async JavaScript functions.

import { readOptions } from "./check/plan/options.ts";
import { RUN_FIELDS, type SimConfig } from "./model/config.ts";
import { FUNCTION_NAMES, plainConfig } from "./model/functions.ts";
import type { Samples, Summary } from "./model/statistics.ts";
import { refuseUnknownKeys } from "./option-checks.ts";
import { implementationOn } from "./port/call.ts";
import { type Command, validateCommand } from "./port/command.ts";
import { type Ask, describeError, PortError } from "./port/connection.ts";
import { askFields, describeListedFields } from "./port/fields.ts";
import { makePort } from "./port/kinds.ts";
import { type ByName, findSpelling, respellNames } from "./port/named.ts";
import { validateRequest } from "./port/request.ts";
import { Session } from "./port/session.ts";
import { excerpt } from "./port/text.ts";
import { UsageError } from "./usage-error.ts";

export interface OpenPortOptions extends Command {
  /** True for a command that reads its requests from a file. Each group of concurrent calls then starts a process. */
  batch?: boolean;
  /** The timeout in seconds for each answer. By default it adapts to the request and the port's speed, up to 60. */
  timeout?: number;
  /** The timeout in seconds for the first answer. Default 60. */
  startupTimeout?: number;
}

/**
 * If a call gets no usable answer, it rejects with the request and the port's output. If the port crashed or hung, the
 * next call restarts it.
 */
export interface OpenPort {
  /**
   * Extra keys of the config are sent to the port as JSON. With them, it may return more or fewer delays than `count`.
   */
  simulate<Config extends SimConfig>(config: Config, streams: number): Promise<Float64Array>;
  percentile(samples: Samples, p: number): Promise<number>;
  mean(samples: Samples): Promise<number>;
  /** `Results` is the type of any extra results that the port adds to the summary. */
  summarize<Results = Record<string, number>>(samples: Samples): Promise<Summary & Results>;
  /** Lets the port exit. Rejects if it then fails. */
  close(): Promise<void>;
}

const OPTION_NAMES = ["command", "cwd", "batch", "timeout", "startupTimeout"];
/** A cap on the adaptive timeout, which would otherwise be days for a loss rate near 1. */
const CEILING_SECONDS = 60;

/**
 * Returns the config's extra fields (those not in RUN_FIELDS), under the names that the port uses. Throws if the port's
 * answer to the `fields` request does not list one of them.
 */
async function extractFurther(config: SimConfig, listed: () => Promise<ByName | undefined>): Promise<ByName> {
  const entries = Object.entries(config).filter(([key, value]) => !RUN_FIELDS.includes(key) && value !== undefined);
  if (entries.length === 0) return {};
  const fields = await listed();
  const why = fields ? describeListedFields(fields) : "it does not answer `fields`, which docs/changed-go.md describes";
  const spelled = entries.map(([key, value]) => {
    const name = findSpelling(fields ?? {}, key) ?? findSpelling(respellNames({ ...config }, fields ?? {}), key);
    if (!name) throw new UsageError(`The port is not known to take the key "${excerpt(key)}" of the config: ${why}.`);
    return [name, typeof value === "boolean" ? Number(value) : value];
  });
  return Object.fromEntries(spelled);
}

export async function openPort(options: OpenPortOptions): Promise<OpenPort> {
  validateCommand(options);
  refuseUnknownKeys("an option", options, OPTION_NAMES);
  const settings = { ...readOptions(options), ceiling: CEILING_SECONDS, functions: FUNCTION_NAMES };
  const session = new Session(makePort(options, settings), { asksAfterHang: true });
  await session.start();
  if (session.stoppedBy) throw new Error(describeError(session.stoppedBy));

  const rethrow = (error: unknown): never => {
    throw error instanceof PortError ? new Error(describeError(error)) : error;
  };
  const ask: Ask = async (request) => {
    validateRequest(request);
    return session.askOrFail(request).catch(rethrow);
  };
  let fields: Promise<ByName | undefined> | undefined;
  const simulate: OpenPort["simulate"] = async (config, streams) => {
    const run = { ...plainConfig(config), name: "simulate", streams } as const;
    const further = await extractFurther(config, () => (fields ??= askFields(session.askOrFail).catch(rethrow)));
    return ask({ ...run, further });
  };
  let closing: Promise<void> | undefined;
  const close = async (): Promise<void> => {
    await session.finish();
    const { fault } = session;
    await session.abort();
    if (fault) throw new Error(describeError(fault));
  };
  return { ...(implementationOn(ask) as Omit<OpenPort, "close">), simulate, close: () => (closing ??= close()) };
}
