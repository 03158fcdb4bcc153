// Go packages behind the adapter. By default the package is our own, docs/kcp.go.
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { ADAPTER, buildGo } from "../../scripts/build-go.ts";
import { ROOT, scratch } from "../support.ts";
import { edit } from "./following.ts";

const OWN = `${ROOT}/docs/kcp.go`;

/** The command of a package with these changes, each a pattern and what replaces it. */
export function changedGo(architecture, changes = [], source = OWN) {
  const folder = scratch();
  writeFileSync(`${folder}/hol.go`, readFileSync(source));
  for (const [from, to] of changes) edit(`${folder}/hol.go`, from, to);
  return buildGo(folder, ADAPTER, architecture).command;
}

/** The folder of a new module that holds a package. */
export function goModule(source = OWN) {
  const folder = scratch();
  cpSync(source, `${folder}/internal/kcp/hol.go`);
  writeFileSync(`${folder}/go.mod`, "module example.com/mmo\n\ngo 1.17\n");
  return folder;
}
