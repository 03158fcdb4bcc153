// The command line, and memory.
import { execFileSync, execSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { ADAPTER, buildGo, HOST } from "../scripts/build-go.ts";

const BIN = fileURLToPath(new URL("../dist/cli/main.js", import.meta.url));
const LIBRARY = new URL("../dist/index.js", import.meta.url);

/** The median time of a command, in milliseconds. */
function time(command: string[], rounds: number): number {
  const times = Array.from({ length: rounds }, () => {
    const start = performance.now();
    spawnSync(command[0], command.slice(1), { stdio: "ignore" });
    return performance.now() - start;
  });
  return Math.round(times.sort((a, b) => a - b)[rounds >> 1]);
}

/** The peak memory of a program that uses the library, in megabytes. Without the shell it would inherit our peak. */
function peak(code: string): number {
  const program = `import * as holcheck from "${LIBRARY}"; ${code}; process.stdout.write(String(process.resourceUsage().maxRSS));`;
  return Math.round(Number(execFileSync("sh", ["-c", `node --input-type=module -e "$0"; true`, program])) * 0.001024);
}

export function benchCommands(directory: string): void {
  const folder = mkdtempSync(join(tmpdir(), "holcheck-bench-"));
  const check = (...port: string[]): string[] => ["node", BIN, "check", "--", ...port];
  const edit = (name: string, from: string, to: string): string[] => {
    execSync(`cp -r right ${name} && sed -i.old 's/${from}/${to}/' ${name}/*.py`, { cwd: folder });
    return ["python3", join(folder, name, "adapter.py")];
  };
  execFileSync("node", [BIN, "init", "python", join(folder, "right")]);
  const python = ["python3", join(folder, "right", "adapter.py")];
  const requests = join(folder, "requests");
  time(check("sh", "-c", `tee ${requests} | ${python.join(" ")}`), 1);
  const native = buildGo(directory, ADAPTER, HOST).command;
  const bare = time(["node", "-e", ""], 21);

  console.table({
    "--help, beyond bare node (ms)": time(["node", BIN, "--help"], 21) - bare,
    "simulate, beyond bare node (ms)": time(["node", BIN, "simulate"], 21) - bare,
    "check, native Go (ms)": time(check(...native), 5),
    "check, Python starter (ms)": time(check(...python), 5),
    "Python starter, same requests from a file (ms)": time(["sh", "-c", `${python.join(" ")} < ${requests}`], 5),
    "check, Python with another generator (ms)": time(
      check(...edit("other", "x . pow(48271, 20", "x * pow(48271, 21")),
      3,
    ),
    "check, Python that never blocks (ms)": time(
      check(...edit("unblocked", "delivery = max(.*", "delivery = arrival")),
      3,
    ),
    "check, Python with a 16-bit index (ms)": time(check(...edit("narrow", "i . interval", "i % 65536 * interval")), 3),
    "simulate of 10^7 messages, an 80 MB result (MB)":
      peak(
        "holcheck.simulate({ seed: 1, lossRate: 0.05, rttMs: 60, jitterMs: 10, rtoFactor: 2, count: 1e7, intervalMs: 1 }, 5e6)",
      ) - peak(""),
    "check, peak (MB)": peak(`await holcheck.checkPort({ command: ${JSON.stringify(native)} })`),
  });
  rmSync(folder, { recursive: true });
}
