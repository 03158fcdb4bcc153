// The step before the checks. It finds out the facts about the port that their cases depend on, such as where its draws
// come from.
import { lacksOptionalRequest } from "../../port/fields.ts";
import { UNKNOWN_PROFILE } from "../judge/profile.ts";
import { PROTOCOL_CHECK_ID, selectedFunctions } from "../plan/selection.ts";
import type { Dispatcher } from "./dispatcher.ts";
import type { Identification } from "./reference.ts";

const NOTHING_ASKED: Identification = { profile: UNKNOWN_PROFILE, answers: new Map(), errors: [], isCutShort: false };

export async function identifyPort(dispatcher: Dispatcher): Promise<Identification> {
  const { selection, reference, settings } = dispatcher.plan;
  if (!selectedFunctions(selection).includes("simulate")) return NOTHING_ASKED;
  const found = await reference.identify(dispatcher.askFor(PROTOCOL_CHECK_ID), settings);
  return { ...found, errors: found.errors.filter((error) => !lacksOptionalRequest(error)) };
}
