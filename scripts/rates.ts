// npm run rates [-- PART...]: how the checker does on the faulty ports of test/zoo, with default options.
import { Argument, program } from "commander";
import { ALLOWABLE } from "../src/check/causes/allowable.ts";
import { seededDice } from "../src/check/checks/cases/dice.ts";
import { parseRequest, sizeOf } from "../src/port/request.ts";
import { checkEdited, edited, KINDS } from "../test/zoo/build.ts";
import { canShow, FAULTY } from "../test/zoo/faulty.ts";
import { LATER } from "../test/zoo/later.ts";

type Fault = (typeof FAULTY)[number];
const DRAFTS = 50;
const GO = KINDS["Go's generator"];

async function detection(faults: Fault[], seed: number): Promise<void> {
  const rows: Record<string, Record<string, number>> = {};
  for (const [label, kind] of Object.entries(KINDS)) {
    const row = {
      ports: faults.length,
      wrong: 0,
      "one finding": 0,
      nameable: 0,
      named: 0,
      misnamed: 0,
      nearest: 0,
      "size up to 3": 0,
    };
    for (const { name, edits, cause } of faults) {
      const { verdict, findings } = await checkEdited(edits, kind, { seed });
      const isMisnamed = findings.some((finding) => finding.cause !== null && finding.cause !== cause);
      if (verdict !== "wrong" || findings.length !== 1 || isMisnamed)
        console.log(`${label}: ${name}: ${verdict}, ${findings.map((one) => one.cause ?? `(${one.stage})`)}`);
      row.nameable += Number(cause !== null);
      if (verdict !== "wrong") continue;
      row.wrong++;
      row["one finding"] += Number(findings.length === 1);
      row.named += Number(cause !== null && findings[0].cause === cause);
      row.misnamed += Number(isMisnamed);
      row.nearest += Number(findings[0].nearest !== null);
      row["size up to 3"] += Number(sizeOf(parseRequest(findings[0].requests.at(-1) as string)) <= 3);
    }
    rows[label] = row;
  }
  console.table(rows);
}

/** Whether faults change separate lines of the source, so that one draft can hold them all. */
function fitTogether(faults: Fault[]): boolean {
  const source = edited([]);
  const lineOf = (piece: string): number => source.slice(0, source.indexOf(piece)).split("\n").length;
  const lines = faults.flatMap(({ edits }) => [...new Set(edits.filter((_, i) => i % 2 === 0).map(lineOf))]);
  return new Set(lines).size === lines.length;
}

/** The part of a port that a fault lies in when it is alone: its guard, or else its stage. */
async function partOf({ edits }: Fault, seed: number): Promise<string> {
  const [{ cause, stage }] = (await checkEdited(edits, GO, { seed })).findings;
  if (cause && Object.hasOwn(ALLOWABLE, cause)) return cause;
  return stage === "draws" ? "arrival" : stage;
}

/** First drafts on Go's generator, with three random faults each. They are independent if they lie in three parts. */
async function drafts(seed: number, independent: boolean): Promise<void> {
  // A fault of state spoils every answer, so no other fault is independent of it.
  const pool = FAULTY.filter((fault) => canShow(fault, GO) && !fault.edits.join().includes("kept"));
  const parts = new Map<Fault, string>();
  const { whole } = seededDice(seed);
  const byFindings: Record<number, number> = {};
  for (let done = 0; done < DRAFTS; ) {
    const faults = [0, 1, 2].map(() => pool[whole(0, pool.length - 1)]);
    if (!fitTogether(faults)) continue;
    for (const fault of independent ? faults : []) parts.set(fault, parts.get(fault) ?? (await partOf(fault, seed)));
    if (independent && new Set(faults.map((fault) => parts.get(fault))).size < 3) continue;
    const { findings } = await checkEdited(
      faults.flatMap(({ edits }) => edits),
      GO,
      { seed },
    );
    const found = findings.filter(({ verdict }) => verdict === "wrong");
    byFindings[found.length] = (byFindings[found.length] ?? 0) + 1;
    if (found.length !== 3)
      console.log(
        `${faults.map(({ name }) => name).join(" + ")}: ${found.map((one) => one.cause ?? `(${one.stage})`)}`,
      );
    done++;
  }
  console.log(
    `${DRAFTS} drafts with three ${independent ? "independent " : ""}faults, by their number of findings:`,
    byFindings,
  );
}

const PARTS: Record<string, (seed: number) => Promise<void>> = {
  zoo: (seed) => detection(FAULTY, seed),
  later: (seed) => detection(LATER, seed),
  drafts: (seed) => drafts(seed, true),
  "any-drafts": (seed) => drafts(seed, false),
};

program
  .addArgument(new Argument("[part...]").choices(Object.keys(PARTS)).default(Object.keys(PARTS)))
  .option("--seed <n>", "the checker's seed", Number, 1)
  .parse();
for (const part of program.processedArgs[0]) await PARTS[part](program.opts().seed);
