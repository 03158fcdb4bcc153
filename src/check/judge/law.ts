// Puts a law to a port.
import type { Stage } from "../../laws/index.ts";
import type { Implementation, Law } from "../../laws/law.ts";
import { ROUNDING } from "../../laws/tolerance.ts";
import type { Request } from "../../port/request.ts";
import type { Judge } from "./flaw.ts";

export function lawJudge<Input>({ law, stage }: { law: Law<Input>; stage: Stage }): Judge<Request & Input> {
  return async (ask, input) => {
    const requests: Request[] = [];
    let last: Promise<Float64Array> | undefined;
    const send = (request: Request): Promise<Float64Array> => {
      requests.push(request);
      last = ask(request);
      return last;
    };
    const about = (name: "percentile" | "mean" | "summarize", samples: ArrayLike<number>, p = 50) =>
      send({ name, samples: Array.from(samples), p });
    const port: Implementation = {
      simulate: (config, streams) => send({ ...config, name: "simulate", streams }),
      percentile: async (samples, p) => (await about("percentile", samples, p))[0],
      mean: async (samples) => (await about("mean", samples))[0],
      summarize: async (samples) => {
        const [p50, p99, max, mean] = await about("summarize", samples);
        return { p50, p99, max, mean };
      },
    };
    const breach = await law(port, input, ROUNDING);
    return breach && { ...breach, verdict: "wrong", stage, requests, actual: await last };
  };
}
