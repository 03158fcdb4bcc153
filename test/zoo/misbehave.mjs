// The Node starter behind an adapter with one bad habit: node misbehave.mjs HABIT [FILE]
import { spawn } from "node:child_process";
import { appendFileSync, existsSync, mkdirSync, writeFileSync, writeSync } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { mean, percentile, simulate, summarize } from "../../ports/node/model.mjs";

const [habit, file] = process.argv.slice(2);
const say = (text) => process.stdout.write(text);
const forever = () => setInterval(() => {}, 1000);
const ok = (values) => say(`ok ${values.join(" ")}\n`);
const empty = (line) => line === "mean";
const held = [];
let flushTimer;

function valuesFor(line) {
  const [name, ...fields] = line.split(" ");
  const [lossRate, rttMs, jitterMs, rtoFactor, count, intervalMs, streams] = fields.slice(1).map(Number);
  const numbers = fields.map(Number);
  if (name === "simulate")
    return simulate({ seed: fields[0], lossRate, rttMs, jitterMs, rtoFactor, count, intervalMs }, streams);
  if (name === "percentile") return [percentile(numbers.slice(1), numbers[0])];
  if (name === "mean") return [mean(numbers)];
  if (name === "summarize") return Object.values(summarize(numbers));
}

async function flood(stream, piece, times) {
  for (let i = 0; i < times; i++)
    await new Promise((resolve) => stream.write(piece.repeat(1e6 / piece.length), resolve));
}

function die(words) {
  writeSync(2, `${"earlier log\n".repeat(500)}${words}\n`);
  process.exit(3);
}

function throwFrom(depth) {
  Error.stackTraceLimit = 100;
  if (depth === 0) throw new TypeError("the cause itself");
  throwFrom(depth - 1);
}

/** True the first time that any process asks, by a mark in `file`. */
function isFirstTime() {
  const isFirst = !existsSync(file);
  writeFileSync(file, "");
  return isFirst;
}

const HABITS = {
  only: { answer: (values, line) => (line.split(" ")[0] === file ? ok(values) : say("unsupported\n")) },
  files: {
    start: () => say("error 0: the engine has started\n"),
    answer: (values) => held.push(`ok ${values.join(" ")}\n`),
    unsupported: () => held.push("unsupported\n"),
    end: () => writeFileSync(process.env.HOLCHECK_ANSWERS, held.join("")),
  },
  "crashing-unflushed": {
    answer: (values, line) => (empty(line) ? die("panic") : HABITS.files.answer(values)),
    unsupported: () => HABITS.files.unsupported(),
    end: () => say(held.join("")),
  },
  "stalling-once": { answer: (values, line) => (empty(line) && isFirstTime() ? sleep(1e6) : ok(values)) },
  "killed-once": {
    answer: (values, line) => (empty(line) && isFirstTime() ? process.kill(process.pid, "SIGKILL") : ok(values)),
  },
  "crashing-once": { answer: (values, line) => (empty(line) && isFirstTime() ? die("panic") : ok(values)) },
  // It writes its answers only once no request is waiting, and has room for half a million numbers until then.
  backlogged: {
    answer(values) {
      held.push(values);
      if (held.reduce((count, { length }) => count + length, 0) > 500_000) die("out of memory");
      clearTimeout(flushTimer);
      flushTimer = setTimeout(() => held.splice(0).forEach(ok), 50);
    },
  },
  progress: { answer: (values) => [say("ok 50%\r100%\r"), ok(values)] },
  musing: { answer: (values, line) => (empty(line) ? say("nothing to average\n") : ok(values)) },
  "utf-16": { answer: (values) => say(Buffer.from(`\ufeffok ${values.join(" ")}\r\n`, "utf16le")) },
  // Its earlier answers are still in its buffer as it loops.
  spinning: {
    answer(values, line) {
      process.stdout.cork();
      while (empty(line));
      ok(values);
      setImmediate(() => process.stdout.uncork());
    },
  },
  slow: {
    answer: (values, line) =>
      sleep(line.startsWith("simulate") ? 0.09 * values.length * (values.length > 5000) : 0).then(() => ok(values)),
  },
  polite: {
    answer: (values, line) => ok(line === "mean 3 1 9" ? [values[0] * (1 + 2 ** -52)] : values),
    end: () => sleep(300).then(() => appendFileSync(file, "coverage")),
  },
  chatty: { answer: (values) => [say("okay, next\nerror: none\n"), console.error("ok 1"), ok(values)] },
  windows: {
    start: () => say("\ufeff"),
    answer: (values) => say(`ok\t${values.map((x) => x.toExponential(16).toUpperCase()).join("  ")} \r\n`),
  },
  flooding: {
    start: () =>
      Promise.all([flood(process.stdout, "x", 100), flood(process.stderr, "log\n", 100)]).then(() => say("\n")),
  },
  building: { start: () => sleep(Number(file)) },
  lingering: { end: forever },
  grumpy: { end: () => die("leak of 8 bytes") },
  aborting: { end: () => process.kill(process.pid, "SIGABRT") },
  "throwing-from-deep": { answer: (values, line) => (empty(line) ? throwFrom(40) : ok(values)) },
  "flooding-file": {
    start() {
      for (;;) appendFileSync(process.env.HOLCHECK_ANSWERS, "x".repeat(1e6));
    },
  },
  "making-folder": { start: () => mkdirSync(process.env.HOLCHECK_ANSWERS) },
  // 131,000 samples take about 25 s.
  quadratic: {
    answer: (values, line) => sleep(25_000 * (line.split(" ").length / 131_000) ** 2).then(() => ok(values)),
  },
  "slow-files": {
    answer: (values, line) => sleep(line.split(" ").length / 8).then(() => HABITS.files.answer(values)),
    unsupported: () => HABITS.files.unsupported(),
    end: () => HABITS.files.end(),
  },
  parent: {
    start: () => appendFileSync(file, `${process.pid} ${spawn("sleep", ["600"], { stdio: "inherit" }).pid} `),
    end: () => process.exit(0),
  },
  "stuck-parent": { start: () => HABITS.parent.start(), answer: forever },
  unflushed: { answer: (values) => held.push(values), end: () => held.forEach(ok) },
  "no-newline": { answer: (values) => say(`ok ${values.join(" ")}`) },
  silent: { start: forever, answer() {} },
  babbling: { start: () => setInterval(() => say("still here\n"), 5), answer() {} },
  "no-ok": { answer: (values) => say(`${values.join(" ")}\n`) },
  stderr: { answer: (values) => console.error(`ok ${values.join(" ")}`) },
  "six-digits": { answer: (values) => ok(values.map((x) => x.toPrecision(6))) },
  "sixteen-digits": { answer: (values) => ok(values.map((x) => x.toPrecision(16))) },
  checksum: {
    answer: (values, line) => ok(line.startsWith("summarize") ? [...values, "sum=[9007199254740993]"] : values),
  },
  comma: { answer: (values) => ok(values.map((x) => String(x).replace(".", ","))) },
  stillborn: { start: () => die("cannot find module") },
  twice: { answer: (values) => [ok(values), ok(values)] },
  "twice-once": { answer: (values, line) => [ok(values), empty(line) && ok(values)] },
  farewell: { end: () => say("ok done\n") },
  skipping: { answer: (values, line) => empty(line) || ok(values) },
  hanging: { answer: (values, line) => (empty(line) ? sleep(1e6) : ok(values)) },
  crashing: {
    answer: (values, line) => (empty(line) ? die("panic: \u001b[2J]]> ```\u0000\n::error::x ##[error]y") : ok(values)),
  },
  killed: { answer: (values, line) => (empty(line) ? process.kill(process.pid, "SIGSEGV") : ok(values)) },
  refusing: { answer: (values, line) => (line.includes(file) ? say("error no\n") : ok(values)) },
  erring: { answer: (values, line) => (empty(line) ? say("error no samples\n") : ok(values)) },
  endless: { answer: (values, line) => (empty(line) ? [say("ok "), flood(process.stdout, "1 ", 1e4)][1] : ok(values)) },
  "one-shot": { answer: (values) => [writeSync(1, `ok ${values.join(" ")}\n`), process.exit(0)] },
  tiring: {
    answer: (values) => (held.push(0) > 20 ? die("out of handles") : writeSync(1, `ok ${values.join(" ")}\n`)),
  },
};

const { start, answer = ok, unsupported = () => say("unsupported\n"), end } = HABITS[habit];
await start?.();
for await (const line of createInterface({ input: process.stdin })) {
  const values = valuesFor(line);
  if (values) await answer(values, line);
  else unsupported();
}
await end?.();
