// The limits of each --depth, and the defaults of the other options.
import { isInWorkingRange } from "../../laws/range.ts";
import { type Request, sizeOf } from "../../port/request.ts";
import type { Depth } from "../report.ts";

/**
 * `largestSize` is the most messages or samples in a request. `extremes` allows times and samples of any magnitude.
 * `runs` is the default of --runs.
 */
export const DEPTHS: Record<Depth, { largestSize: number; extremes: boolean; runs: number }> = {
  quick: { largestSize: 10_000, extremes: false, runs: 10 },
  normal: { largestSize: 2 ** 18, extremes: false, runs: 100 },
  deep: { largestSize: 2 ** 21, extremes: true, runs: 100 },
};
export const DEPTH_NAMES = Object.keys(DEPTHS) as Depth[];

export const DEFAULTS = { require: "close", depth: "normal", seed: 1, startupTimeout: 60 } as const;
export const MAX_RUNS = 20_000;

export function isWithinDepth(request: Request, depth: Depth): boolean {
  if (request.anyDepth) return true;
  const { largestSize, extremes } = DEPTHS[depth];
  const hasMagnitudes = request.name === "simulate" || "samples" in request;
  return sizeOf(request) <= largestSize && (extremes || !hasMagnitudes || isInWorkingRange(request));
}

/** Returns the lowest depth that allows all of these requests, and is not below `least`. */
export function depthFor(requests: readonly Request[], least: Depth): Depth {
  const candidates = DEPTH_NAMES.slice(DEPTH_NAMES.indexOf(least));
  return candidates.find((depth) => requests.every((request) => isWithinDepth(request, depth))) ?? "deep";
}
