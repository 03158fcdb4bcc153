// The finding for a port that is right on its own draws, where those are not Go's.
import type { FailedCase } from "../checks/failure-log.ts";
import { PROBE } from "../judge/profile.ts";
import type { Finding } from "../report.ts";
import type { Examiner } from "./examine.ts";
import { asFound, guardsOn, nearestFirst } from "./find.ts";
import { toFinding } from "./finding.ts";
import { compareJitterWithGo, compareWithGo, usesGoGenerator } from "./generator.ts";
import { comparisonWithModel, type Model } from "./model.ts";
import { PART } from "./parts.ts";
import type { Retester } from "./retester.ts";
import type { Witness } from "./witness.ts";

export interface OtherDraws {
  readonly finding: Finding;
  /** Whether the port shows that it means to have Go's generator, and that a slip in that one is the reason. */
  readonly isSlipInGo: boolean;
  /** Whether its generator is Go's, and only the spending of the draws is not. */
  readonly hasGoGenerator: boolean;
}

const SPENDING =
  "The reference takes one draw for each attempt, even at loss 0, then one for jitter if jitter is above 0.";

/** Where the draws are all there, and the run still has others. */
function ofSpending({ failure }: Witness, hasGoGenerator: boolean, offersGoDraws: boolean): string {
  if (failure.departure === "setting") return `The port has Go's draws in other runs, but not in this one. ${SPENDING}`;
  if (failure.departure === "seed") return "The port has Go's draws on ordinary seeds, but not on this one.";
  if (hasGoGenerator)
    return `The port's jitters are draws of Go's generator, but this run does not have Go's delays. ${SPENDING}`;
  return offersGoDraws ? "`random` gives Go's draws, but `simulate` does not use them." : failure.message;
}

export async function explainOtherDraws(
  failed: readonly FailedCase[],
  model: Model,
  examiner: Examiner,
  retester: Retester,
): Promise<OtherDraws | undefined> {
  const { reference } = model;
  const all = failed
    .filter(({ failure }) => failure.verdict === "equivalent")
    .map((origin): Witness => ({ ...asFound(origin, model), test: comparisonWithModel(model), part: PART.generator }));
  const ordinary = all.filter(({ request, failure }) => guardsOn(request, failure).length === 0);
  const bySeed = ordinary.filter(({ failure }) => failure.departure === "seed");
  const [found] = nearestFirst([bySeed, ordinary, all].find((some) => some.length > 0) ?? []);
  if (!found) return undefined;

  const { finding, witness } = await examiner.examine([found], model);
  const checks = [...new Set([found, ...all].map(({ origin }) => origin.check))];
  const { departure } = witness.failure;
  const isOnGo = reference.profile.source === "go";
  if (finding.cause) {
    return {
      finding: { ...finding, checks },
      isSlipInGo: departure !== "setting",
      hasGoGenerator: departure !== "seed",
    };
  }

  const seed = departure === "seed" && "seed" in witness.request ? witness.request.seed : PROBE.seed;
  const [draws, ofJitter, hasGoGenerator] = await Promise.all([
    reference.profile.offersRandom ? compareWithGo(retester.recall, seed) : undefined,
    compareJitterWithGo(retester.recall, seed, reference),
    isOnGo ? departure !== "seed" : usesGoGenerator(retester.recall, reference),
  ]);
  const boundary = finding.nearest ? finding.message.slice(witness.failure.message.length) : "";
  const failure = draws?.failure ?? ofJitter;
  if (!failure) {
    const message = ofSpending(witness, hasGoGenerator, draws !== undefined) + boundary;
    return { finding: { ...finding, checks, message }, isSlipInGo: false, hasGoGenerator };
  }
  const shown = {
    ...witness,
    failure: { ...failure, stage: departure === "seed" ? "seeding" : failure.stage },
  } as const;
  const more = { checks, message: failure.message + boundary, nearest: finding.nearest };
  // A jitter that is not Go's may be the work of a bug in the run. A draw that is not Go's cannot.
  const isSlipInGo = draws?.failure !== undefined && (isOnGo || draws.isNearlyGo);
  return { finding: toFinding(shown, more), isSlipInGo, hasGoGenerator: false };
}
