// How far a check goes, and what it does where no option says otherwise.
import { isInWorkingRange } from "../../laws/range.ts";
import { type Request, sizeOf } from "../../port/request.ts";
import type { Depth } from "../report.ts";

export const DEPTHS: Record<Depth, { largestSize: number; extremes: boolean; runs: number }> = {
  quick: { largestSize: 10_000, extremes: false, runs: 10 },
  normal: { largestSize: 2 ** 18, extremes: false, runs: 100 },
  deep: { largestSize: 2 ** 21, extremes: true, runs: 100 },
};
export const DEPTH_NAMES = Object.keys(DEPTHS) as Depth[];

export const DEFAULTS = { require: "close", depth: "normal", seed: 1, startupTimeout: 60 } as const;
export const MAX_RUNS = 20_000;

export function isWithinDepth(request: Request, depth: Depth): boolean {
  const { largestSize, extremes } = DEPTHS[depth];
  const hasMagnitudes = request.name === "simulate" || "samples" in request;
  return sizeOf(request) <= largestSize && (extremes || !hasMagnitudes || isInWorkingRange(request));
}

/** The least depth, from `least` on, that has all of these requests. */
export function depthFor(requests: readonly Request[], least: Depth): Depth {
  const candidates = DEPTH_NAMES.slice(DEPTH_NAMES.indexOf(least));
  return candidates.find((depth) => requests.every((request) => isWithinDepth(request, depth))) ?? "deep";
}
