import { expect } from "vitest";
import { load } from "../fixtures/load.ts";
import { parseRequest } from "../src/port/request.ts";
import { model } from "./settings.ts";

const { cases } = load("counterexamples");

/** Go's recorded answer in a counterexample. The model must give the same. */
export function goAnswer(name) {
  const { request, answer } = cases.find((one) => one.name === name);
  const asked = parseRequest(request);
  const ours =
    asked.name === "simulate" ? model.simulate(asked, asked.streams) : [model[asked.name](asked.samples, asked.p)];
  expect([...ours]).toEqual(answer);
  return answer;
}
