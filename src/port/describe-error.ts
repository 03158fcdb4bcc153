import type { PortError } from "./connection.ts";
import { formatRequest } from "./request.ts";
import { excerpt } from "./text.ts";

/** An error of a port, with its request and the port's output, where there is no report to hold them. */
export function describeError({ message, details: { request, output } }: PortError): string {
  const shown = request ? [`request: ${excerpt(formatRequest(request))}`] : [];
  // The bar keeps a CI runner from reading a port's line as a command.
  const words = output ? output.split("\n").map((line) => `| ${line}`) : [];
  return [message, ...shown, ...words].join("\n");
}
