// Finds the request that ends a process. The first one without an answer need not be it: answers may die in a buffer.
import type { PortError } from "./connection.ts";
import type { Request } from "./request.ts";

/** Sends requests, and gives what ended the process, if anything did. */
type Send = (requests: readonly Request[]) => Promise<PortError | undefined>;

/** For a port that holds a pipe: with one request under way at a time, there is no doubt. */
export async function oneByOne(send: Send, requests: readonly Request[]): Promise<PortError | undefined> {
  for (const request of requests) {
    const ending = await send([request]);
    if (ending) return ending;
  }
  return undefined;
}

/** For a port where each try costs a start. The first request is the likeliest, so it is tried first. */
export async function byHalves(send: Send, requests: readonly Request[]): Promise<PortError | undefined> {
  const ending = await send(requests.slice(0, 1));
  if (ending || requests.length === 1) return ending;
  let suspects = requests.slice(1);
  while (suspects.length > 1) {
    const half = suspects.slice(0, suspects.length >> 1);
    suspects = (await send(half)) ? half : suspects.slice(half.length);
  }
  return send(suspects);
}
