// The runs that a recording leaves out once it has seen their answers, since no port could be held to those.
import { describeError, type PortError } from "../port/connection.ts";
import { type Asked, isUnsent } from "./answers.ts";

/** With more than this loss, a delay beyond this many milliseconds shows a timeout that grows without a cap. */
const RUNAWAY = { lossRate: 0.5, delay: 1e9 };

function lossOf({ request }: Asked): number {
  return request.name === "simulate" ? request.lossRate : 0;
}

/** The cases to keep, and a sentence on each kind that is left out. */
export function withoutUnfit(all: readonly Asked[]): { kept: Asked[]; notes: string[] } {
  // At a little more loss such a timeout overflows, and a port would be blamed for not overflowing alike.
  const runaways = all.filter((one) => lossOf(one) > RUNAWAY.lossRate && one.peak > RUNAWAY.delay);
  const limit = Math.min(...runaways.map(lossOf));
  const ordinary = all.filter((one) => lossOf(one) < limit);
  const unsent = ordinary.filter(isUnsent);
  const notes: string[] = [];
  if (runaways.length > 0) {
    notes.push(
      `At a loss rate of ${limit}, a delay passes 10^9 ms, as from backoff without a cap. ` +
        `The runs with that loss or more are left out, ${all.length - ordinary.length} in all.`,
    );
  }
  if (unsent.length > 0) {
    const first = describeError(unsent[0].error as PortError).replace(/.*/, "The first:");
    notes.push(`The runs that the adapter cannot pass on are left out, ${unsent.length} in all. ${first}`);
  }
  return { kept: ordinary.filter((one) => !isUnsent(one)), notes };
}
