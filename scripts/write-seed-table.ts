// npm run seed-table: writes the derived table to the model, to the Node port, which imports nothing from src, and
// as plain data for other languages.
import { writeFileSync } from "node:fs";
import { seedTableFile } from "../src/cli/starters.ts";
import { deriveSeedTable } from "./derive-seed-table.ts";

const table = deriveSeedTable();
const rows = table.map((entry, i) => `${i % 5 === 0 ? "\n  " : " "}${entry}n,`).join("");
writeFileSync(
  new URL("../src/model/seed-table.ts", import.meta.url),
  `// Written by \`npm run seed-table\`, which derives it.\nexport const SEED_TABLE: readonly bigint[] = [${rows}\n];\n`,
);
writeFileSync(new URL("../ports/node/seed-table.mjs", import.meta.url), seedTableFile("node", table));
writeFileSync(new URL("../ports/seed-table.txt", import.meta.url), `${table.join("\n")}\n`);
