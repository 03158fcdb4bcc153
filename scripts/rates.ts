// npm run rates [-- --seed N]: how the checker does on the zoo of test/, with default options.
import { program } from "commander";
import { parseRequest, sizeOf } from "../src/port/request.ts";
import { checkEdited, KINDS } from "../test/zoo/build.ts";
import { FAULTY } from "../test/zoo/faulty.ts";

const { seed } = program.option("--seed <n>", "the checker's seed", Number, 1).parse().opts();
const known = FAULTY.filter(({ cause }) => cause !== null).length;
console.log(`${FAULTY.length} faulty ports, ${known} of them with a cause in the catalogue; checker seed ${seed}`);

const rows: Record<string, Record<string, number>> = {};
for (const [label, kind] of Object.entries(KINDS)) {
  const row = { wrong: 0, "one finding": 0, named: 0, misnamed: 0, "size up to 3": 0 };
  for (const { edits, cause } of FAULTY) {
    const { verdict, findings } = await checkEdited(edits, kind, { seed });
    if (verdict !== "wrong") continue;
    row.wrong++;
    row["one finding"] += Number(findings.length === 1);
    row.named += Number(cause !== null && findings[0].cause === cause);
    row.misnamed += Number(findings.some((finding) => finding.cause !== null && finding.cause !== cause));
    row["size up to 3"] += Number(
      findings[0].requests
        .filter((line) => !line.startsWith("random"))
        .every((line) => sizeOf(parseRequest(line)) <= 3),
    );
  }
  rows[label] = row;
}
console.table(rows);
