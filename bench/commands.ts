// The command line, and memory.
import { execFileSync, execSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { ADAPTER, buildGo, HOST } from "../scripts/build-go.ts";

const BIN = fileURLToPath(new URL("../dist/cli/main.js", import.meta.url));
const PROGRAM = new URL("../dist/cli/program.js", import.meta.url);
const WALK_GO = new URL("../docs/kcp.go", import.meta.url);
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

/** Time and memory of a nightly search, at two sizes that show whether they grow in proportion. */
function benchSearch(folder: string, port: string[]): void {
  const measure = (...args: string[]): string => {
    const start = performance.now();
    const silent = "{ write() {} }";
    const terminal = `{ stdout: ${silent}, stderr: process.stderr, holcheck: "" }`;
    const megabytes = peak(
      `await (await import("${PROGRAM}")).run(${JSON.stringify([...args, "--", ...port])}, ${terminal})`,
    );
    return `${Math.round((performance.now() - start) / 1000)} s, ${megabytes} MB`;
  };
  const rows = [5000, 20_000].map((runs) => {
    const file = join(folder, `${runs}.json`);
    const record = (): string => measure("record", file, "--runs", `${runs}`);
    return { runs, record: record(), again: record(), check: measure("check", "--reference", file) };
  });
  console.table(rows);
}

export function benchCommands(directory: string): void {
  const folder = mkdtempSync(join(tmpdir(), "holcheck-bench-"));
  const check = (port: string[], ...options: string[]): string[] => ["node", BIN, "check", ...options, "--", ...port];
  // A version manager's stand-in for python3 would add its own time to every start.
  const interpreter = execFileSync("python3", ["-c", "import sys; print(sys.executable)"], { encoding: "utf8" }).trim();
  const edit = (name: string, from: string, to: string): string[] => {
    execSync(`cp -r right ${name} && sed -i.old 's/${from}/${to}/' ${name}/*.py`, { cwd: folder });
    return [interpreter, join(folder, name, "adapter.py")];
  };
  execFileSync("node", [BIN, "init", "python", join(folder, "right")]);
  const python = [interpreter, join(folder, "right", "adapter.py")];
  const native = buildGo(directory, ADAPTER, HOST).command;

  const ports = {
    "native Go": native,
    "Python starter": python,
    "Python with another generator": edit("other", "x . pow(48271, 20", "x * pow(48271, 21"),
    "Python that never blocks": edit("unblocked", "delivery = max(.*", "delivery = arrival"),
    "Python with a 16-bit index": edit("narrow", "i . interval", "i % 65536 * interval"),
    "Python with a capped jitter": edit("capped", ") . jitter", ") * min(jitter, 250)"),
    "Python with a rounded rank": edit("rounded", "math.ceil", "round"),
  };
  const rows = Object.entries(ports).map(([name, port]) => [name, { ms: time(check(port), 3) }]);
  console.log("a default check");
  console.table(Object.fromEntries(rows));

  const requests = join(folder, "requests");
  time(check(["sh", "-c", `tee ${requests} | ${python.join(" ")}`]), 1);
  const recording = join(folder, "recording.json");
  // A Python port with one field, recorded from itself with five values for it.
  const withField = edit("field", "interval, streams):", "interval, streams, extra=0):\\n    rtt += extra");
  const ofFive = join(folder, "five.json");
  execFileSync("node", [BIN, "record", ofFive, "--field", "extra=0,1,2,3,4", "--", ...withField]);
  const recordAfresh = (port: string[], ...options: string[]): number =>
    time(["sh", "-c", 'rm -f "$0"; exec node "$@"', recording, BIN, "record", recording, ...options, "--", ...port], 3);
  // A Go that loses an attempt if any of four fragments is lost. At 99% loss it would never end.
  const fragments = join(folder, "fragments");
  const lostIfAny = "math.Min(math.Min(draw(), draw()), math.Min(draw(), draw())) < link.LossRate";
  mkdirSync(fragments);
  writeFileSync(join(fragments, "hol.go"), readFileSync(WALK_GO, "utf8").replace("draw() < link.LossRate", lostIfAny));
  const unset = ["mode=normal", "backoff=null", "maxAttempts=0"].flatMap((field) => ["--field", field]);
  const bare = time(["node", "-e", ""], 21);
  const peakOfCheck = (options: object, port = native): number =>
    peak(`await holcheck.checkPort({ command: ${JSON.stringify(port)} }, ${JSON.stringify(options)})`);
  const run = "{ seed: 1, lossRate: 0.05, rttMs: 60, jitterMs: 10, rtoFactor: 2, count: 1e7, intervalMs: 1 }";
  console.table({
    "--help, beyond bare node (ms)": time(["node", BIN, "--help"], 21) - bare,
    "simulate, beyond bare node (ms)": time(["node", BIN, "simulate"], 21) - bare,
    "importing the library, beyond bare node (ms)": time(["node", fileURLToPath(LIBRARY)], 21) - bare,
    "Python starter, the requests of a check from a file (ms)": time(
      ["sh", "-c", `${python.join(" ")} < ${requests}`],
      3,
    ),
    "check --depth quick, Python (ms)": time(check(python, "--depth", "quick"), 5),
    "check --depth deep, Python (ms)": time(check(python, "--depth", "deep"), 1),
    "check --batch, Python (ms)": time(check(python, "--batch"), 3),
    "record, a Go that would hang at high loss (ms)": recordAfresh(buildGo(fragments, ADAPTER, HOST).command, ...unset),
    "record, Go (ms)": recordAfresh(native),
    "record again, Go (ms)": time(["node", BIN, "record", recording, "--", ...native], 3),
    "its recording (kB)": Math.round(statSync(recording).size / 1000),
    "check --reference, Go (ms)": time(check(native, "--reference", recording), 3),
    "check --reference, Python (ms)": time(check(python, "--reference", recording), 3),
    "check --reference with five values, Python (ms)": time(check(withField, "--reference", ofFive), 3),
    "check --reference with five values, peak (MB)": peakOfCheck({ reference: ofFive }, withField),
    "simulate of 10^7 messages, an 80 MB result (MB)": peak(`holcheck.simulate(${run}, 5e6)`) - peak(""),
    "check, peak (MB)": peakOfCheck({}),
    "check --reference, peak (MB)": peakOfCheck({ reference: recording }),
    "check --batch, peak (MB)": peakOfCheck({ batch: true }),
    "check --runs 20000, peak (MB)": peakOfCheck({ runs: 20_000 }),
    "check --depth deep, peak (MB)": peakOfCheck({ depth: "deep" }),
  });
  benchSearch(folder, native);
  rmSync(folder, { recursive: true });
}
