// Every change of one token in ports/node/model.mjs, by a table of swaps. Nobody chose them.
import { load } from "../../fixtures/load.ts";
import { call, copyResult } from "../../src/port/call.ts";
import { parseRequest } from "../../src/port/request.ts";
import { build, edited } from "./build.ts";

/** A token may become any other of its group. */
const GROUPS = [
  ["+", "-", "*", "/"],
  ["%", "/", "*"],
  ["<", "<=", ">", ">="],
  ["===", "!=="],
  ["+=", "-=", "="],
  ["min", "max"],
  ["ceil", "floor", "round"],
  ["rttMs", "jitterMs", "intervalMs"],
  ["sent", "attempt", "arrival", "delivery"],
  ["i", "count", "streams"],
  ["sum", "x"],
];
const TOKEN = /[A-Za-z_]\w*|\d+|=>|\+\+|\?\?|[=!]==|[<>+-]=|[-+*/%<>]/g;

function replacementsFor(token) {
  if (/^\d+$/.test(token)) return [Number(token) + 1, `(${Number(token) - 1})`].map(String);
  return (GROUPS.find((group) => group.includes(token)) ?? []).filter((other) => other !== token);
}

/** In this process nothing can interrupt a loop, so one that runs on far too long throws instead. */
const LOOP_LIMITS = [
  "const draw = draws(seed);",
  `const next = draws(seed);
  let left = 1000 + (30 * (count + 1)) / (1 - lossRate);
  const draw = () => { if (left-- < 0) throw new Error("endless"); return next(); };`,
];

/** Whether a mutant is a program at all. A name may be used before it is set, or be set twice. */
function compiles(source) {
  try {
    new Function(source.replace(/^import .*/m, "").replaceAll("export ", ""));
    return true;
  } catch {
    return false;
  }
}

const PARTS_OF = {
  simulate: ["trip", "jitter", "retransmission", "delivery"],
  percentile: ["percentile"],
  mean: ["mean"],
  summarize: ["summary"],
};

function mutantsOf(line, parts) {
  return [...line.matchAll(TOKEN)].flatMap(({ 0: token, index }) =>
    // The name that a line declares stays, since another would only break the lines after it.
    (/(const|let) $/.test(line.slice(0, index)) ? [] : replacementsFor(token)).map((other) => {
      const changed = line.slice(0, index) + other + line.slice(index + token.length);
      return { name: changed.trim(), parts, edits: [`${line}\n`, `${changed}\n`, ...LOOP_LIMITS] };
    }),
  );
}

/** `parts` are those of the function that was changed. */
export const MUTANTS = [...edited([]).matchAll(/^export function (\w+).*\n((?: {2}.*\n)*)^}/gm)]
  .flatMap(([, name, body]) => body.split("\n").flatMap((line) => mutantsOf(line, PARTS_OF[name])))
  .filter(({ edits }) => compiles(edited(edits)));

/** Whether a mutant gives every answer that was recorded from Go for the guards and the statistics. */
export function answersAsTheReference(edits) {
  const port = build(edits);
  return ["guards", "percentiles"]
    .flatMap((name) => load(name).cases)
    .every(({ request: line, answer }) => {
      const request = parseRequest(line);
      return copyResult(call(port, request), request).every((value, i) => value === answer[i]);
    });
}
