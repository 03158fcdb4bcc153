// npm run seed-table: writes the derived table to the model, to the Node port, which imports nothing from src, and
// as plain data for other languages.
import { writeFileSync } from "node:fs";
import { deriveSeedTable } from "./derive-seed-table.ts";

const table = deriveSeedTable();
const rowsOf = (length: number, indent: string): string =>
  table.map((entry, i) => `${i % length === 0 ? `\n${indent}` : " "}${entry}n,`).join("");
writeFileSync(
  new URL("../src/model/seed-table.ts", import.meta.url),
  `// Written by \`npm run seed-table\`, which derives it.\nexport const SEED_TABLE: readonly bigint[] = [${rowsOf(5, "  ")}\n];\n`,
);
writeFileSync(
  new URL("../ports/node/seed-table.mjs", import.meta.url),
  `// The table that Go's math/rand mixes into a seed. Written by holcheck.\nexport const SEED_TABLE = [${rowsOf(4, "    ")}\n];\n`,
);
writeFileSync(new URL("../ports/seed-table.txt", import.meta.url), `${table.join("\n")}\n`);
