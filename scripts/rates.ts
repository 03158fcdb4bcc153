// npm run rates [-- PART...]: how the checker does on the faulty ports of test/zoo, with default options.
import { Argument, program } from "commander";
import { seededDice } from "../src/check/checks/cases/dice.ts";
import { parseRequest, sizeOf } from "../src/port/request.ts";
import { checkEdited, edited, KINDS } from "../test/zoo/build.ts";
import { canShow, FAULTY } from "../test/zoo/faulty.ts";
import { LATER } from "../test/zoo/later.ts";

type Fault = (typeof FAULTY)[number];
const DRAFTS = 60;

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
      if (verdict !== "wrong" || findings.length !== 1)
        console.log(`${label}: ${name}: ${verdict}, ${findings.length} findings`);
      row.nameable += Number(cause !== null);
      if (verdict !== "wrong") continue;
      row.wrong++;
      row["one finding"] += Number(findings.length === 1);
      row.named += Number(cause !== null && findings[0].cause === cause);
      row.misnamed += Number(findings.some((finding) => finding.cause !== null && finding.cause !== cause));
      row.nearest += Number(findings[0].nearest !== null);
      row["size up to 3"] += Number(sizeOf(parseRequest(findings[0].requests.at(-1) as string)) <= 3);
    }
    rows[label] = row;
  }
  console.table(rows);
}

/** Whether faults change separate pieces of the source. One that keeps state spoils every answer, so it depends on all. */
function areIndependent(faults: Fault[]): boolean {
  const source = edited([]);
  const lineOf = (piece: string): number => source.slice(0, source.indexOf(piece)).split("\n").length;
  const lines = faults.flatMap(({ edits }) => [...new Set(edits.filter((_, i) => i % 2 === 0).map(lineOf))]);
  return new Set(lines).size === lines.length && !faults.some(({ edits }) => edits.join().includes("kept"));
}

/** First drafts on Go's generator, with three random faults each. */
async function drafts(seed: number): Promise<void> {
  const kind = KINDS["Go's generator"];
  const pool = FAULTY.filter((fault) => canShow(fault, kind));
  const { whole } = seededDice(seed);
  const byFindings: Record<number, number> = {};
  for (let done = 0; done < DRAFTS; ) {
    const faults = [0, 1, 2].map(() => pool[whole(0, pool.length - 1)]);
    if (!areIndependent(faults)) continue;
    const { findings } = await checkEdited(
      faults.flatMap(({ edits }) => edits),
      kind,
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
  console.log(`${DRAFTS} drafts with three faults, by their number of findings:`, byFindings);
}

const PARTS: Record<string, (seed: number) => Promise<void>> = {
  zoo: (seed) => detection(FAULTY, seed),
  later: (seed) => detection(LATER, seed),
  drafts,
};

program
  .addArgument(new Argument("[part...]").choices(Object.keys(PARTS)).default(Object.keys(PARTS)))
  .option("--seed <n>", "the checker's seed", Number, 1)
  .parse();
for (const part of program.processedArgs[0]) await PARTS[part](program.opts().seed);
