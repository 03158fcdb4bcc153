// First drafts: ports with three faults of the zoo, in three different parts.
import { isDeepStrictEqual } from "node:util";
import { seededRng } from "../../src/check/checks/cases/rng.ts";
import { FUNCTION_NAMES } from "../../src/model/functions.ts";
import { build, check, checkEdited, edited, KINDS, NO_EXPLANATION, QUICK, restartable } from "./build.ts";
import { canShow, FAULTY } from "./faulty.ts";

const GO = KINDS["Go's generator"];

/** Whether faults change separate lines of the source, so that one draft can hold them all. */
function fitTogether(faults) {
  const source = edited([]);
  const lineOf = (piece) => source.slice(0, source.indexOf(piece)).split("\n").length;
  const lines = faults.flatMap(({ edits }) => [...new Set(edits.filter((_, i) => i % 2 === 0).map(lineOf))]);
  return new Set(lines).size === lines.length;
}

export function drafts(count, seed = 1) {
  const pool = FAULTY.filter((fault) => fault.part && canShow(fault, GO, "quick"));
  const { integer } = seededRng(seed);
  const all = [];
  while (all.length < count) {
    const faults = [0, 1, 2].map(() => pool[integer(0, pool.length - 1)]);
    if (new Set(faults.map(({ part }) => part)).size < 3 || !fitTogether(faults)) continue;
    all.push({ name: faults.map(({ name }) => name).join(" + "), faults });
  }
  return all;
}

const editsOf = (faults) => faults.flatMap(({ edits }) => edits);

/** Whether one fault changes any answer that a check gets from the draft. Two faults may cancel out. */
async function shows(fault, faults) {
  const [whole, without] = [faults, faults.filter((other) => other !== fault)].map((some) => build(editsOf(some), GO));
  let differs = false;
  const watched = FUNCTION_NAMES.map((name) => [
    name,
    (...args) => {
      const [own, other] = [whole, without].map((port) => port[name](...structuredClone(args)));
      differs ||= !isDeepStrictEqual(own, other);
      return own;
    },
  ]);
  await check(
    restartable(() => Object.fromEntries(watched)),
    QUICK,
    NO_EXPLANATION,
  );
  return differs;
}

/** What the report says of the part of each fault. */
export async function statesOf({ faults }) {
  const { parts } = await checkEdited(editsOf(faults), GO, QUICK);
  const stateOf = async (fault) =>
    parts[fault.part] === "sound" && !(await shows(fault, faults)) ? "cancelled" : parts[fault.part];
  return Promise.all(faults.map(stateOf));
}
