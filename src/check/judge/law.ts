// Puts a law to a port.
import { type LawId, lawOf } from "../../laws/index.ts";
import type { Run, Sampling } from "../../laws/law.ts";
import { rounding } from "../../laws/tolerance.ts";
import type { Implementation } from "../../model/functions.ts";
import type { Ask } from "../../port/connection.ts";
import type { Request, SamplesRequest } from "../../port/request.ts";
import type { Judgement, Standard } from "./failure.ts";

/** Holds where the request does not meet the law's conditions. */
export async function judgeLaw(ask: Ask, id: LawId, request: Request, { profile }: Standard): Judgement {
  const { test, applies, stage } = lawOf(id);
  const input = request as Run | Sampling;
  if (!applies(input)) return undefined;
  const requests: Request[] = [];
  let last: Promise<Float64Array> | undefined;
  const send = (one: Request): Promise<Float64Array> => {
    requests.push(one);
    last = ask(one);
    return last;
  };
  const about = (name: SamplesRequest["name"], samples: ArrayLike<number>, p = 50): Promise<Float64Array> =>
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
  const breach = await test(port, input, rounding(profile.clockOrigin));
  return breach && { ...breach, verdict: "wrong", stage, requests, actual: await last };
}
