// npm run rates [-- PART...]: how the checker does on the faulty ports of test/zoo, with default options.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Argument, program } from "commander";
import type { Report } from "../src/check/report.ts";
import { writeRecording } from "../src/record/file.ts";
import { record } from "../src/record/record.ts";
import { checkEdited, KINDS, NO_EXPLANATION } from "../test/zoo/build.ts";
import { drafts, statesOf } from "../test/zoo/drafts.ts";
import { canShow, FAULTY } from "../test/zoo/faulty.ts";
import { LATER } from "../test/zoo/later.ts";
import { MUTANTS } from "../test/zoo/mutants.ts";

interface Fault {
  readonly name: string;
  readonly edits: string[];
  readonly cause?: string | null;
  /** The part that it lies in, or the parts of the function that it lies in. */
  readonly part?: string | null;
  readonly parts?: string[];
}
type Row = Record<string, number>;

function marksOf({ cause, part, parts = [part] }: Fault & { parts?: unknown[] }, { verdict, findings }: Report): Row {
  const isSingle = verdict === "wrong" && findings.length === 1;
  const marks = {
    ports: true,
    wrong: verdict === "wrong",
    "one finding": isSingle,
    "and in its part": isSingle && parts.includes(findings[0].part),
    nameable: Boolean(cause),
    named: Boolean(cause) && findings[0]?.cause === cause,
    // Nobody has said which cause a mutant has.
    misnamed: cause !== undefined && findings.some((one) => one.cause !== null && one.cause !== cause),
  };
  return Object.fromEntries(Object.entries(marks).map(([name, mark]) => [name, Number(mark)]));
}

async function detection(faults: readonly Fault[], labels: string[], seed: number): Promise<void> {
  const rows: Record<string, Row> = {};
  for (const label of labels) {
    const row: Row = {};
    for (const fault of faults) {
      const report = await checkEdited(fault.edits, KINDS[label], { seed, require: "equivalent" });
      const marks = marksOf(fault, report);
      for (const [name, mark] of Object.entries(marks)) row[name] = (row[name] ?? 0) + mark;
      const found = report.findings.map(({ part, cause }) => `${part}/${cause}`);
      if (!marks["and in its part"] || marks.misnamed)
        console.log(`${label}: ${fault.name}: ${report.verdict} ${found}`);
    }
    rows[label] = row;
  }
  console.table(rows);
}

/** What is said of the part of each fault, in 50 ports that have three. */
async function firstDrafts(seed: number): Promise<void> {
  const row: Row = { faulty: 0, hidden: 0, cancelled: 0, sound: 0 };
  for (const draft of drafts(50, seed)) for (const state of await statesOf(draft)) row[state]++;
  console.table({ faults: row });
}

/** What a recording of the Node starter catches. Each fault that it passes is named. */
async function againstRecording(): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "holcheck-rates-"));
  const reference = join(folder, "reference.json");
  const none = { fields: {}, invalid: {} };
  writeRecording(reference, (await record(["node", "ports/node/adapter.mjs"], none, undefined, {})).recording);
  const [kind] = Object.values(KINDS);
  const rows: Record<string, Row> = {};
  for (const [label, faults] of Object.entries({
    zoo: FAULTY.filter((one) => canShow(one, kind)),
    later: LATER,
    mutants: MUTANTS,
  })) {
    rows[label] = { ports: faults.length, wrong: 0 };
    for (const { name, edits } of faults) {
      const { verdict } = await checkEdited(edits, kind, { reference }, NO_EXPLANATION);
      if (verdict === "wrong") rows[label].wrong++;
      else console.log(`${label}: ${name}: ${verdict}`);
    }
  }
  console.table(rows);
  rmSync(folder, { recursive: true });
}

const ALL = Object.keys(KINDS);
const PARTS: Record<string, (seed: number) => Promise<void>> = {
  zoo: (seed) => detection(FAULTY, ALL, seed),
  later: (seed) => detection(LATER, ALL.slice(0, 1), seed),
  mutants: (seed) => detection(MUTANTS, ALL.slice(0, 1), seed),
  drafts: firstDrafts,
  recording: againstRecording,
};

program
  .addArgument(new Argument("[part...]").choices(Object.keys(PARTS)).default(Object.keys(PARTS)))
  .option("--seed <n>", "the checker's seed", Number, 1)
  .parse();
for (const part of program.processedArgs[0]) await PARTS[part](program.opts().seed);
