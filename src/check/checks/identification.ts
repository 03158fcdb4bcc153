// The step of a check that finds out where the port's draws come from.
import type { Ask, PortError } from "../../port/connection.ts";
import type { Request } from "../../port/request.ts";
import { watch } from "../judge/attempt.ts";
import { measureClockOrigin } from "../judge/clock-origin.ts";
import { identifyDraws } from "../judge/identify.ts";
import { type DrawProfile, UNIDENTIFIED } from "../judge/profile.ts";
import type { Plan } from "../plan/plan.ts";
import { acceptedFields, type Recording } from "../plan/recording.ts";
import { CONVERSATION, functionsOf } from "../plan/selection.ts";
import type { Dispatcher } from "./dispatcher.ts";

/** The profile, and what came of the probes behind it. Those are judged along with the checks. */
export interface Identification {
  readonly profile: DrawProfile;
  readonly answers: ReadonlyMap<Request, Float64Array>;
  readonly errors: readonly PortError[];
  /** Whether a probe was never sent. */
  readonly isCutShort: boolean;
}

/**
 * A recording is compared as it stands, on whatever draws it has, so only the start of the port's clock is measured.
 * The recording has no answer to those probes, and they are not judged.
 */
async function identifyClock(ask: Ask, recording: Recording): Promise<Identification> {
  const further = acceptedFields(recording);
  const withFields: Ask = (request) => ask(request.name === "simulate" ? { ...request, further } : request);
  const { result: clockOrigin = 0 } = await watch(withFields, measureClockOrigin);
  return { profile: { ...UNIDENTIFIED, clockOrigin }, answers: new Map(), errors: [], isCutShort: false };
}

export async function identifyPort(dispatcher: Dispatcher, { settings, selection }: Plan): Promise<Identification> {
  const isNeeded = functionsOf(selection).includes("simulate");
  if (isNeeded && settings.recording) return identifyClock(dispatcher.askFor(CONVERSATION), settings.recording);
  const { result, answers, errors, isCutShort } = await watch(dispatcher.askFor(CONVERSATION), async (ask) =>
    isNeeded ? identifyDraws(ask, settings.depth, settings.seed) : UNIDENTIFIED,
  );
  const isOptional = ({ trouble, details }: PortError): boolean =>
    trouble === "unsupported" && details.request?.name === "random";
  return { profile: result ?? UNIDENTIFIED, answers, errors: errors.filter((error) => !isOptional(error)), isCutShort };
}
