// npm run bench -- DIRECTORY
import { cpus } from "node:os";
import { Option, program } from "commander";
import { benchCommands } from "./commands.ts";
import { benchModel } from "./model.ts";

const PARTS = { model: benchModel, commands: benchCommands };

program
  .argument("<directory>", "the folder that holds hol.go")
  .addOption(new Option("--only <part>").choices(Object.keys(PARTS)))
  .parse();

console.log(`Node ${process.version}, ${process.arch}, ${cpus().length} cores\n`);
for (const [name, bench] of Object.entries(PARTS)) if ((program.opts().only ?? name) === name) bench(program.args[0]);
