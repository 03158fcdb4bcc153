// npm run mutation [-- PART...]: runs Stryker, and fails where a target is missed.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { Stryker } from "@stryker-mutator/core";
import { Argument, program } from "commander";

const MODEL = ["src/model/*.ts", "!src/model/seed-table.ts"];
const VERDICT = [
  "src/check/{verdict,settle,plan/selection}.ts",
  "src/check/judge/*.ts",
  "src/laws/{tolerance,significance}.ts",
  "src/mean-bound.ts",
];
/** No property could pin down the tables of the ziggurat, so Go's own values do that in both parts. */
const OTHER_DRAWS = "fixtures/rand/draws";
const PARTS = {
  properties: {
    mutate: MODEL,
    tests: `{properties/{loads,invariants,laws,model,generator,draws,refuted},${OTHER_DRAWS}}.test.ts`,
  },
  fixtures: { mutate: MODEL, tests: `{properties/loads,fixtures/fixtures,${OTHER_DRAWS}}.test.ts` },
  verdict: { mutate: VERDICT, tests: "test/{check/{verdict,settle,plan/selection,judge/*},laws/tolerance}.test.ts" },
};
const VERDICT_TARGET = 0.94;
/** Survivors in the model that no test could kill, each with its reason. */
const EQUIVALENT: Record<string, string[]> = JSON.parse(
  readFileSync(new URL("equivalent-mutants.json", import.meta.url), "utf8"),
);

/** Gives each survivor as its file, its line of source and what replaces part of it. */
async function survivorsOf(part: keyof typeof PARTS): Promise<{ survivors: string[]; total: number }> {
  const { mutate, tests } = PARTS[part];
  const configFile = `reports/${part}.vitest.config.mjs`;
  mkdirSync("reports", { recursive: true });
  writeFileSync(configFile, `export default { test: { include: ["${tests}"], testTimeout: 600000 } };\n`);
  const results = await new Stryker({
    mutate,
    testRunner: "vitest",
    vitest: { configFile, related: false },
    ignorePatterns: ["dist", "coverage", "!reports/*.mjs"],
    reporters: ["html", "progress-append-only"],
    htmlReporter: { fileName: `reports/mutation-${part}.html` },
    concurrency: 2,
    timeoutMS: 2000,
    logLevel: "warn",
  }).runMutationTest();
  const survivors = results
    .filter(({ status }) => status === "Survived" || status === "NoCoverage")
    .map(({ fileName, location: { start, end }, replacement }) => {
      const line = readFileSync(fileName, "utf8").split("\n")[start.line - 1];
      const original = line.slice(start.column - 1, end.line === start.line ? end.column - 1 : undefined);
      return `${fileName.split("/").at(-1)}: ${original} => ${replacement}`.replace(/\s+/g, " ");
    });
  const killed = results.length - survivors.length;
  console.log(`${part}: ${killed} of ${results.length} killed (${((100 * killed) / results.length).toFixed(1)}%)`);
  writeFileSync(`reports/survivors-${part}.txt`, survivors.join("\n"));
  return { survivors, total: results.length };
}

// Few runs keep it quick, and are the harder test.
process.env.HOLCHECK_RUNS ??= "200";
program.addArgument(new Argument("[part...]").choices(Object.keys(PARTS)).default(Object.keys(PARTS))).parse();
for (const part of program.processedArgs[0]) {
  const { survivors, total } = await survivorsOf(part);
  // The fixtures are scored for information: Go has no answer for a refusal, a replay or a clone.
  const open = part === "properties" ? survivors.filter((one) => !Object.values(EQUIVALENT).flat().includes(one)) : [];
  for (const survivor of open) console.log(`  survived: ${survivor}`);
  if (open.length > 0 || (part === "verdict" && survivors.length > (1 - VERDICT_TARGET) * total)) process.exitCode = 1;
}
