// Finds the request that ends a port's process. That request need not be the first unanswered one, since earlier
// answers may have been lost in the process's output buffer.
import type { PortError } from "./connection.ts";
import type { Request } from "./request.ts";

/** Sends requests, and returns the error that ended the process, or undefined if all were answered. */
type Send = (requests: readonly Request[]) => Promise<PortError | undefined>;

/** Sends the requests one at a time. For a port on a pipe, where each try is cheap. */
export async function searchOneByOne(send: Send, requests: readonly Request[]): Promise<PortError | undefined> {
  for (const request of requests) {
    const fatalError = await send([request]);
    if (fatalError) return fatalError;
  }
  return undefined;
}

/**
 * Binary search, for a batch port, where each try starts a process. The first request is likeliest, so it goes first.
 */
export async function searchByHalves(send: Send, requests: readonly Request[]): Promise<PortError | undefined> {
  const fatalError = await send(requests.slice(0, 1));
  if (fatalError || requests.length === 1) return fatalError;
  let suspects = requests.slice(1);
  while (suspects.length > 1) {
    const half = suspects.slice(0, suspects.length >> 1);
    suspects = (await send(half)) ? half : suspects.slice(half.length);
  }
  return send(suspects);
}
