// A port in any language as the model's four functions.

import { readOptions } from "./check/plan/options.ts";
import { RUN_FIELDS, type SimConfig } from "./model/config.ts";
import { FUNCTION_NAMES, plainConfig } from "./model/functions.ts";
import type { Samples, Summary } from "./model/statistics.ts";
import { refuseUnknownKeys } from "./option-checks.ts";
import { implementationOn } from "./port/call.ts";
import { type Command, validateCommand } from "./port/command.ts";
import { type Ask, describeError, PortError } from "./port/connection.ts";
import { askFields, describeListedFields } from "./port/fields.ts";
import { portOf } from "./port/kinds.ts";
import { findSpelling, type Named, respellNames } from "./port/named.ts";
import { validateRequest } from "./port/request.ts";
import { Session } from "./port/session.ts";
import { excerpt } from "./port/text.ts";
import { UsageError } from "./usage-error.ts";

export interface OpenPortOptions extends Command {
  /** For a command that takes its requests from a file. Each round of calls then costs a start. */
  batch?: boolean;
  /** Seconds for each answer. By default the wait grows with the request and the port's speed, up to 60. */
  timeout?: number;
  /** Seconds for the first answer. Default 60. */
  startupTimeout?: number;
}

/** A call that gets no usable answer rejects with its request and the port's output. The next call starts it again. */
export interface OpenPort {
  /** Further keys of the config go to the port as JSON. It may give more or fewer delays than the count. */
  simulate<Config extends SimConfig>(config: Config, streams: number): Promise<Float64Array>;
  percentile(samples: Samples, p: number): Promise<number>;
  mean(samples: Samples): Promise<number>;
  /** `Results` is the type of the further results. */
  summarize<Results = Record<string, number>>(samples: Samples): Promise<Summary & Results>;
  /** Lets the port exit. Rejects if it then fails. */
  close(): Promise<void>;
}

const NAMES = ["command", "cwd", "batch", "timeout", "startupTimeout"];
/** Near certain loss, a wait that grows with the request would be days long. */
const CEILING_SECONDS = 60;

/** The keys of a config that the book's does not have, as the port spells them. It must list each in its `fields`. */
async function furtherIn(config: SimConfig, listed: () => Promise<Named | undefined>): Promise<Named> {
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
  refuseUnknownKeys("an option", options, NAMES);
  const settings = { ...readOptions(options), ceiling: CEILING_SECONDS, functions: FUNCTION_NAMES };
  const session = new Session(portOf(options, settings), { asksAfterHang: true });
  await session.start();
  if (session.stoppedBy) throw new Error(describeError(session.stoppedBy));

  const rethrow = (error: unknown): never => {
    throw error instanceof PortError ? new Error(describeError(error)) : error;
  };
  const ask: Ask = async (request) => {
    validateRequest(request);
    return session.demand(request).catch(rethrow);
  };
  let fields: Promise<Named | undefined> | undefined;
  const simulate: OpenPort["simulate"] = async (config, streams) => {
    const run = { ...plainConfig(config), name: "simulate", streams } as const;
    const further = await furtherIn(config, () => (fields ??= askFields(session.demand).catch(rethrow)));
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
