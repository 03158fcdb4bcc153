// A port in any language as the model's four functions.

import { readWaits } from "./check/plan/options.ts";
import type { SimConfig } from "./model/config.ts";
import { FUNCTION_NAMES } from "./model/functions.ts";
import { refuseUnknownKeys } from "./model/options.ts";
import type { Samples, Summary } from "./model/statistics.ts";
import { implementationOn } from "./port/call.ts";
import { type Command, validateCommand } from "./port/command.ts";
import { type Ask, PortError } from "./port/connection.ts";
import { portOf } from "./port/kinds.ts";
import { NotSent } from "./port/not-sent.ts";
import { formatRequest, validateRequest } from "./port/request.ts";
import { Session } from "./port/session.ts";
import { excerpt } from "./port/text.ts";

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
  simulate(config: SimConfig, streams: number): Promise<Float64Array>;
  percentile(samples: Samples, p: number): Promise<number>;
  mean(samples: Samples): Promise<number>;
  summarize(samples: Samples): Promise<Summary>;
  /** Lets the port exit. Rejects if it then fails. */
  close(): Promise<void>;
}

const NAMES = ["command", "cwd", "batch", "timeout", "startupTimeout"];
/** Near certain loss, a wait that grows with the request would be days long. */
const CEILING_SECONDS = 60;

function toError({ message, details: { request, output } }: PortError): Error {
  const shown = request ? [`request: ${excerpt(formatRequest(request))}`] : [];
  // The bar keeps a CI runner from reading a port's line as a command.
  const words = output ? output.split("\n").map((line) => `| ${line}`) : [];
  return new Error([message, ...shown, ...words].join("\n"));
}

export async function openPort(options: OpenPortOptions): Promise<OpenPort> {
  validateCommand(options);
  refuseUnknownKeys("an option", options, NAMES);
  const settings = {
    ...readWaits(options),
    ceiling: CEILING_SECONDS,
    functions: FUNCTION_NAMES,
    caller: "library",
  } as const;
  const session = new Session(portOf(options, settings.batch, settings), { asksAfterHang: true });
  await session.start();
  if (session.stoppedBy) throw toError(session.stoppedBy);

  const ask: Ask = async (request) => {
    validateRequest(request);
    return session.ask(request).catch((error) => {
      const reason = error instanceof NotSent ? session.stoppedBy : error;
      throw reason instanceof PortError ? toError(reason) : error;
    });
  };
  let closing: Promise<void> | undefined;
  const close = async (): Promise<void> => {
    await session.finish();
    const fault = session.stoppedBy ?? session.failedAtExit?.error;
    await session.abort();
    if (fault) throw toError(fault);
  };
  return { ...(implementationOn(ask) as Omit<OpenPort, "close">), close: () => (closing ??= close()) };
}
