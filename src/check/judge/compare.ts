// Judges one request against the reference.
import { firstDraws } from "../../model/go-random.ts";
import type { Ask } from "../../port/connection.ts";
import { type RandomRequest, type Request, type SimulateRequest, usesDraws } from "../../port/request.ts";
import { DRAW_ERROR, outsideUnitInterval } from "./chance.ts";
import { compareDelays } from "./delays.ts";
import { judgeDeparture } from "./departure.ts";
import type { Failure, Judgement, Standard } from "./failure.ts";
import { judgeLaw } from "./law.ts";
import { predict } from "./predict.ts";
import { compareStatistics } from "./statistics.ts";

/** Where the draws are unknown, these two laws leave only chance unjudged. */
async function breaksLaws(ask: Ask, run: SimulateRequest, standard: Standard): Judgement {
  const failures = await Promise.all(
    (["support", "recurrence"] as const).map((id) => judgeLaw(ask, id, run, standard)),
  );
  return failures.find((failure) => failure !== undefined);
}

/** For a run that is right on the port's own draws: how it stands to Go's. */
async function againstGo(ask: Ask, run: SimulateRequest, actual: Float64Array, standard: Standard): Judgement {
  const go = await predict(ask, run, "go", standard);
  const failure = go && compareDelays(run, go, actual);
  if (failure?.verdict !== "wrong") return failure;
  return { ...failure, verdict: "equivalent", stage: "draws", message: standard.profile.difference };
}

async function compareRun(ask: Ask, run: SimulateRequest, standard: Standard): Judgement {
  const source = usesDraws(run) ? standard.profile.source : "go";
  if (source === "unknown") {
    const [breach, actual] = await Promise.all([breaksLaws(ask, run, standard), ask(run)]);
    return breach ?? againstGo(ask, run, actual, standard);
  }
  const [first, actual] = await Promise.all([predict(ask, run, source, standard), ask(run)]);
  const prediction = first ?? (await predict(ask, run, "inferred", standard));
  if (!prediction) return undefined;
  standard.onPrediction?.(run, prediction);
  const failure = compareDelays(run, prediction, actual);
  if (failure?.verdict !== "wrong") return source === "go" ? failure : againstGo(ask, run, actual, standard);
  const mayDepart = usesDraws(run) && prediction.source !== "inferred" && !prediction.failure && !standard.noDepartures;
  return mayDepart ? judgeDeparture(ask, { run, actual, prediction, failure }, standard) : failure;
}

async function compareDraws(ask: Ask, request: RandomRequest, standard: Standard): Judgement {
  const actual = await ask(request);
  const impossible = outsideUnitInterval(request, actual);
  if (impossible || standard.profile.source !== "go") return impossible;
  const expected = firstDraws(request.seed, request.count);
  const shown = { stage: "draws", requests: [request], expected, actual } as const;
  const index = actual.findIndex((draw, i) => !(Math.abs(draw - expected[i]) <= DRAW_ERROR));
  if (index >= 0) {
    // Where `simulate` leaves Go for this seed too, that is the thing to report.
    const ofRun = await compareRun(ask, { ...standard.profile.probe, seed: request.seed }, standard);
    const message =
      `Draw ${index} is not Go's, though \`simulate\` runs on Go's draws. Output n is the sum of outputs n - 607 and ` +
      "n - 273, modulo 2^64; a draw is its low 63 bits over 2^63. `random` must give the draws that `simulate` uses.";
    const failure: Failure = { ...shown, verdict: "wrong", index, message };
    return ofRun && ofRun.verdict !== "close" ? ofRun : failure;
  }
  const inexact = actual.findIndex((draw, i) => draw !== expected[i]);
  const message = `Draw ${inexact} differs from Go's in its last bits. Go rounds all 63 bits to a float, then divides by 2^63.`;
  return inexact < 0 ? undefined : { ...shown, verdict: "close", index: inexact, message };
}

export async function compare(ask: Ask, request: Request, standard: Standard): Judgement {
  if (request.name === "simulate") return compareRun(ask, request, standard);
  if (request.name === "random") return compareDraws(ask, request, standard);
  return compareStatistics(request, await ask(request), standard.variant ?? {});
}
