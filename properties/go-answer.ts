import { vi } from "vitest";
import { expectRecorded } from "../fixtures/compare.ts";
import { load } from "../fixtures/load.ts";
import { parseRequest } from "../src/port/request.ts";
import { model } from "./settings.ts";

const { cases } = load("counterexamples");

/** Go's recorded answer in a counterexample. The model must give the same. */
export const goAnswer = vi.defineHelper((name) => {
  const recordedCase = cases.find((one) => one.name === name);
  const asked = parseRequest(recordedCase.request);
  const ours =
    asked.name === "simulate" ? model.simulate(asked, asked.streams) : [model[asked.name](asked.samples, asked.p)];
  expectRecorded(ours, recordedCase);
  return recordedCase.answer;
});
