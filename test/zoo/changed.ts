// Simulators that a team has changed, as edits to the Node starter; and for each, ports with one bug.
import { ARRIVAL, JITTER, LOOP, MEAN, PICK, SENT, SORT, STREAM, TIMEOUT } from "./faulty.ts";

const PUSH = "delays.push(delivery - sent);";
const EPOCH = "const sent = 1.7e12 + i * intervalMs;";
const HALF_TO_EVEN = "((x) => (x % 2 === 0.5 ? x - 0.5 : Math.round(x)))(";
const taking = (...names) => [
  "intervalMs }, streams) {",
  `intervalMs, ${names.join(", ")} }, streams) {`,
  "export const draws",
  `export const fields = { ${names.map((name) => `${name}: 0`).join(", ")} };\nexport const draws`,
];
const summarizing = (entries) => ["    max: percentile", `    ${entries},\n    max: percentile`];

/** Each bug is further edits, on top of those of its simulator. */
export const CHANGED = {
  // test/stored has a recording of this one, made from Go by 0.4.0.
  "capped backoff, dropped messages and a P90": {
    fields: ["maxBackoff=0,1,4,64", "maxAttempts=0,1,3"],
    edits: [
      ...taking("maxBackoff", "maxAttempts"),
      LOOP,
      `let backoff = 1, lost = 0, isDropped = false;
      while (!isDropped && draw() < lossRate) {
        isDropped = ++lost === maxAttempts;
        attempt += backoff * timeout;
        if (2 * backoff <= maxBackoff) backoff *= 2;
      }
      if (isDropped) continue;`,
      ...summarizing("p90: percentile(samples, 90)"),
    ],
    bugs: {
      "has < for <= in its cap": ["<= maxBackoff", "< maxBackoff"],
      "doubles before it waits": [
        "attempt += backoff * timeout;",
        "",
        "backoff *= 2;",
        "backoff *= 2; attempt += backoff * timeout;",
      ],
      "never resets its backoff": ["let backoff = 1, ", "let ", "const delays", "let backoff = 1; const delays"],
      "tries once too often": ["++lost === maxAttempts", "maxAttempts > 0 && lost++ === maxAttempts"],
      "draws jitter for a dropped message": ["if (isDropped) continue;", `if (isDropped) { ${JITTER}; continue; }`],
      "deals streams by the messages delivered": [STREAM, "delays.length % Math.max(streams, 1)"],
      "caps its backoff at 32": ["<= maxBackoff", "<= Math.min(maxBackoff, 32)"],
      "sends by a 16-bit index": [SENT, "const sent = (i & 65535) * intervalMs;"],
      "gives P95 for P90": ["samples, 90", "samples, 95"],
      "has no P90": ["p90: percentile(samples, 90),", ""],
    },
  },
  // test/stored has recordings of this one, made from Go by 0.5.0.
  "a mode and a list of timeouts": {
    fields: ["mode=normal,fast", "backoff=[],[1,2,4]", "maxAttempts=0,1,3"],
    edits: [
      ...taking("mode", "backoff", "maxAttempts"),
      TIMEOUT,
      `mode === "fast" ? rttMs : ${TIMEOUT}`,
      LOOP,
      `let lost = 0, isDropped = false;
      while (!isDropped && draw() < lossRate) {
        attempt += (backoff[lost] ?? backoff.at(-1) ?? 1) * timeout;
        isDropped = ++lost === maxAttempts;
      }
      if (isDropped) continue;`,
      ...summarizing("p90: percentile(samples, 90)"),
    ],
    bugs: {
      "has no mode": ['mode === "fast"', "false"],
      "does not repeat the last entry": ["backoff.at(-1) ?? ", ""],
    },
  },
  "four switches": {
    fields: ["a", "b", "c", "d"].map((name) => `${name}=false,true`),
    edits: [...taking("a", "b", "c", "d"), "rttMs / 2", "rttMs / 2 + (a && b && c && !d ? 1 : 0)"],
    bugs: {
      "differs only in one setting of all four": ["? 1 : 0", "? 0 : 0"],
      "is late once in its longest runs, on a clock in Unix time": [
        SENT,
        EPOCH,
        "(a && b",
        "(i === 100000 ? 500 : 0) + (a && b",
      ],
    },
  },
  "a check of its input": {
    fields: [],
    edits: ["const delays", 'if (streams < 1 || count % 2500 === 1) throw new RangeError("refused"); const delays'],
    bugs: {
      "accepts no streams": ["streams < 1 ||", "streams < 0 ||"],
      "refuses too much": ["streams < 1 ||", "streams < 2 ||"],
    },
  },
  "a clock of 32 bits that steps in ticks": {
    fields: [],
    edits: [
      "const delays",
      "let tick = 0; const delays",
      PUSH,
      "while (tick < delivery) tick = (tick + 16) | 0; delays.push(tick - sent);",
    ],
    bugs: { "is a tick late at a tick": ["tick < delivery", "tick <= delivery"] },
  },
  "a deadline, past which a delay is infinite": {
    fields: ["deadlineMs=0,100,250"],
    edits: [
      ...taking("deadlineMs"),
      "const stream =",
      "if (deadlineMs > 0 && arrival - sent > deadlineMs) { delays.push(Infinity); continue; }\nconst stream =",
    ],
    bugs: {
      "is late at the deadline itself": ["> deadlineMs", ">= deadlineMs"],
      "measures from the last attempt": ["arrival - sent >", "arrival - attempt >"],
      "lets a late message block": [
        "{ delays.push(Infinity);",
        `{ lastDelivery.set(${STREAM}, arrival); delays.push(Infinity);`,
      ],
      "takes a deadline of 0 at its word": ["deadlineMs > 0 && ", ""],
    },
  },
  "burst loss": {
    fields: ["burst=0,0.3,0.8"],
    edits: [
      ...taking("burst"),
      "const delays",
      "let wasLost = false; const delays",
      LOOP,
      `const isLost = draw() < (wasLost ? Math.max(lossRate, burst) : lossRate);
      if (isLost) do attempt += timeout; while (draw() < lossRate);
      wasLost = isLost;`,
    ],
    bugs: {
      "never leaves a burst": ["wasLost = isLost", "wasLost ||= isLost"],
      "starts in a burst": ["let wasLost = false", "let wasLost = true"],
      "may lose less in a burst": ["Math.max(lossRate, burst)", "burst || lossRate"],
    },
  },
  "a narrow link, and redundant copies": {
    fields: ["wireMs=0,0.5,12", "copies=1,2,3"],
    edits: [
      ...taking("wireMs", "copies"),
      "const delays",
      "let free = 0; const delays",
      "let attempt = sent;",
      "let attempt = (free = Math.max(free, sent) + wireMs * copies);",
      LOOP,
      "while (Array.from({ length: copies }, draw).every((x) => x < lossRate)) attempt += timeout;",
    ],
    bugs: {
      "stops drawing at the first copy that arrives": [
        "Array.from({ length: copies }, draw).every((x) => x <",
        "Array.from({ length: copies }).every(() => draw() <",
      ],
      "pays the wire once for all copies": ["wireMs * copies", "wireMs"],
      "never queues": ["Math.max(free, sent)", "sent"],
    },
  },
  "interpolated percentiles, a deviation and a P99.9": {
    fields: [],
    edits: [
      `return ${PICK};`,
      `const at = (Math.min(Math.max(p, 0), 100) / 100) * (sorted.length - 1), low = sorted[Math.floor(at)];
      return low + (sorted[Math.ceil(at)] - low) * (at - Math.floor(at));`,
      ...summarizing(
        "p999: percentile(samples, 99.9), deviation: Math.sqrt(((m) => mean(Array.from(samples, (x) => (x - m) ** 2)))(mean(samples)))",
      ),
    ],
    bugs: {
      "interpolates over n": [
        "(sorted.length - 1)",
        "sorted.length",
        "sorted[Math.ceil(at)]",
        "(sorted[Math.ceil(at)] ?? low)",
      ],
      "gives the variance": ["Math.sqrt(", "("],
      "sums in float32": [MEAN, "samples.reduce((sum, x) => Math.fround(sum + x), 0) / samples.length"],
      "sends in float32": [PUSH, "delays.push(Math.fround(delivery - sent));"],
    },
  },
  "a P99.9, a P99.99 and a count of stalls": {
    fields: [],
    edits: summarizing(
      "p999: percentile(samples, 99.9), p9999: percentile(samples, 99.99), stalls: samples.filter((x) => x > 837).length",
    ),
    bugs: {
      "gives the maximum for P99.9": ["samples, 99.9)", "samples, 100)"],
      "gives the maximum for P99.99": ["samples, 99.99", "samples, 100"],
      "holds P99.9 in a float32": ["percentile(samples, 99.9)", "Math.fround(percentile(samples, 99.9))"],
      "rounds the rank of P99.99": [
        "percentile(samples, 99.99)",
        `${SORT}[Math.round(0.9999 * samples.length) - 1] ?? 0`,
      ],
      "keeps only the last 100,000 samples": [SORT, "Float64Array.from(samples.slice(-100000)).sort()"],
      "counts a sample at the limit": ["> 837", ">= 837"],
    },
  },
  "a send window of one": {
    fields: [],
    edits: [
      "const delays",
      "let acked = 0; const delays",
      "attempt = sent;",
      "attempt = Math.max(sent, acked);",
      PUSH,
      `${PUSH} acked = arrival + rttMs / 2 + 0.3;`,
    ],
    bugs: {
      "takes a microsecond longer to answer": ["+ 0.3", "+ 0.301"],
      "swaps two delays of a long run": [
        "return delays;",
        "if (count > 1100) delays.splice(1023, 2, delays[1024], delays[1023]); return delays;",
      ],
      "has whole jitter, on a clock in Unix time": [SENT, EPOCH, JITTER, `Math.round(${JITTER})`],
    },
  },
  "a default factor of its own in one mode, and a reconnection after an hour": {
    fields: ["a=0,1", "b=0,1", "level=0,1,2,3", "afterMs=3600000,0"],
    edits: [
      ...taking("a", "b", "level", "afterMs"),
      "rtoFactor : 2",
      "rtoFactor : a && b && level === 3 && !afterMs ? 1.25 : 2",
      "rttMs / 2",
      "rttMs / 2 + a + 2 * b + 4 * level + (afterMs > 0 && i * intervalMs >= afterMs ? 5000 : 0)",
    ],
    bugs: {
      "has the book's factor": ["1.25", "2"],
      "reconnects only within 16 bits of messages": [
        "i * intervalMs >= afterMs",
        "(i & 65535) * intervalMs >= afterMs",
      ],
    },
  },
  "duplicates, and a summary that has more than numbers": {
    fields: [],
    edits: [
      PUSH,
      `${PUSH} if (i % 3 === 2) delays.push(delivery - sent + rttMs);`,
      ...summarizing(
        `steps: Math.round(percentile(samples, 99) / 350), playable: mean(samples) < 200,
        quartiles: samples.length ? [25, 75].map((p) => percentile(samples, p)) : null, grade: mean(samples) > 500 ? "needs work" : ""`,
      ),
    ],
    bugs: {
      "has no duplicates": ["i % 3 === 2", "false"],
      "rounds half to even": ["Math.round(", HALF_TO_EVEN],
      "is playable at the limit": ["< 200", "<= 200"],
      "has a wrong quartile": ["[25,", "[24,"],
      "has no grade": ['"needs work"', '""'],
    },
  },
};

/** Gives up on a message after `maxAttempts`, and gives this value as its delay. The statistics skip such samples. */
function marking(marker) {
  const skip = `samples = Array.from(samples).filter((x) => !Object.is(x, ${marker}));`;
  return {
    fields: ["maxAttempts=0,1,3,20"],
    edits: [
      ...taking("maxAttempts"),
      LOOP,
      `let lost = 0;
      for (; lost < (maxAttempts || Infinity) && draw() < lossRate; lost++) attempt += timeout;
      if (lost > 0 && lost === maxAttempts) { delays.push(${marker}); continue; }`,
      "if (samples.length === 0)",
      `${skip} if (samples.length === 0)`,
      "return samples.length === 0 ?",
      `/* mean */ ${skip} return samples.length === 0 ?`,
      ...summarizing(
        `dropped: Math.round((1000 * samples.filter((x) => Object.is(x, ${marker})).length) / (samples.length || 1)) / 10`,
      ),
    ],
    bugs: {
      "counts the dropped messages in its mean": [`/* mean */ ${skip}`, ""],
      "rounds the share of drops half to even": ["Math.round(", HALF_TO_EVEN],
      "ignores a limit above 16": ["let lost = 0;", "let lost = 0; if (maxAttempts > 16) maxAttempts = 0;"],
      "has one late delay half a second too long": [
        "return delays;",
        "if (maxAttempts === 1 && lossRate > 0) delays[delays.findIndex((x, i) => i > 5000 && x > 0 && x < 1e6)] += 500; return delays;",
      ],
    },
  };
}

/** Simulators for which `record` must fit its cases to the program. Their bugs show at depth quick. */
export const FITTED = {
  ...Object.fromEntries(
    ["NaN", "Infinity", "2147483647", "Number.MAX_VALUE"].map((marker) => [`${marker} for a drop`, marking(marker)]),
  ),
  "a refusal of more than 25% loss": {
    fields: ["padMs=0,1"],
    edits: [
      ...taking("padMs"),
      "const delays",
      'if (lossRate > 0.25 || count > 5000) throw new RangeError("refused"); const delays',
      "rttMs / 2",
      "rttMs / 2 + padMs",
    ],
    bugs: {
      "stops padding late in a long run": ["+ padMs", "+ (i < 4100 || intervalMs !== 50 ? padMs : 0)"],
      "reads a wide seed as a float": ["draws(seed)", "draws(count === 24 ? Number(seed) : seed)"],
    },
  },
  "pauses between bursts": {
    fields: ["pauseMs=0,5000,60000"],
    edits: [...taking("pauseMs"), SENT, "const sent = i * intervalMs + Math.floor(i / 10) * pauseMs;"],
    bugs: { "pauses one message early": ["(i / 10)", "((i + 1) / 10)"] },
  },
  "sorted delays, and a P99 of two decimals": {
    fields: [],
    edits: [
      "return delays;",
      "return delays.sort((a, b) => a - b);",
      ...summarizing(`shown: Math.round(100 * percentile(samples, 99)) / 100,
        tail: Math.round((100 * percentile(samples, 99)) / (percentile(samples, 50) || 1)) / 100`),
    ],
    bugs: {
      "rounds with toFixed": ["Math.round(100 * percentile(samples, 99)) / 100", "+percentile(samples, 99).toFixed(2)"],
      "rounds half to even": ["shown: Math.round(", `shown: ${HALF_TO_EVEN}`],
      "rounds a ratio half to even": ["tail: Math.round(", `tail: ${HALF_TO_EVEN}`],
    },
  },
  "backoff whose cap can be switched off": {
    fields: ["maxBackoff=0,64"],
    edits: [
      ...taking("maxBackoff"),
      LOOP,
      "for (let lost = 0; draw() < lossRate; lost++) attempt += Math.min(2 ** lost, maxBackoff || Infinity) * timeout;",
    ],
    bugs: { "starts its backoff again after 64 losses": ["2 ** lost", "2 ** (lost % 64)"] },
  },
  "backoff that stops at a minute": {
    fields: [],
    edits: [LOOP, "for (let lost = 0; draw() < lossRate; lost++) attempt += Math.min(2 ** lost * timeout, 60_000);"],
    bugs: { "doubles with a shift of 32 bits": ["2 ** lost", "(1 << lost)"] },
  },
  "a radio that sleeps when idle": {
    fields: ["idleMs=0,30000", "wakeMs=0,260"],
    edits: [
      ...taking("idleMs", "wakeMs"),
      "const delays",
      "let heard = 0; const delays",
      "let attempt = sent;",
      "let attempt = sent + (idleMs > 0 && i > 0 && i * intervalMs - heard > idleMs ? wakeMs : 0);",
      PUSH,
      `${PUSH} heard = i * intervalMs + (arrival - sent);`,
    ],
    bugs: {
      "sleeps at the limit itself": ["heard > idleMs", "heard >= idleMs"],
      "is idle from its last attempt": ["(arrival - sent)", "(attempt - sent)"],
      "leaves retries out of its last activity": ["(arrival - sent)", "(arrival - attempt)"],
    },
  },
  "messages that wait to fill a packet": {
    fields: ["waitMs=0,50"],
    edits: [
      ...taking("waitMs"),
      "const delays",
      "let opened = -Infinity; const delays",
      "let attempt = sent;",
      "if (!(sent < opened + waitMs)) opened = sent; let attempt = opened + waitMs;",
    ],
    bugs: { "closes a packet one frame off, at 60 Hz": ["sent < opened + waitMs", "sent - opened < waitMs"] },
  },
  "a deadline in nanoseconds": {
    fields: ["deadline=0,1000000000,7300000000"],
    edits: [...taking("deadline"), PUSH, `if (!(deadline > 0 && delivery - sent > deadline / 1e6)) ${PUSH}`],
    bugs: {
      "drops a message at a deadline of 7.3 s": ["> deadline / 1e6", "> deadline / 1e6 - (deadline > 1e9 ? 1e-9 : 0)"],
      "drops a message that was sent again, at the deadline": [
        "> deadline / 1e6",
        "> deadline / 1e6 - (attempt > sent ? 1e-9 : 0)",
      ],
    },
  },
};

export const [KCP, MODES] = Object.values(CHANGED);
/** The port of docs/kcp.go. */
export const OF_THE_WALK = [
  ...MODES.edits,
  "const delays",
  'if (maxAttempts < 0) throw new Error("refused"); const delays',
  ...summarizing("quartiles: [25, 75].map((p) => percentile(samples, p))"),
];
export const IN_UNIX_TIME = [SENT, EPOCH];
export const REGROUPED = [ARRIVAL, "attempt + (rttMs / 2 + jitter)"];
