// One table of cases for every adapter. Each starter's model is edited to show the fields that it gets, as its delays.
import { writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { HOST } from "../../scripts/build-go.ts";
import { readReply } from "../../src/port/answer.ts";
import { parseRequest } from "../../src/port/request.ts";
import { once, scratch } from "../support.ts";
import { edit, init } from "./following.ts";
import { changedGo } from "./go.ts";
import { lacks, shell } from "./tools.ts";

/** Builds a starter with these edits to its model, and gives its replies to these lines. */
function repliesOf({ language, model, edits, command }, lines) {
  const folder = scratch();
  if (language) init(language, folder, "", ".");
  for (const [from, to] of edits) edit(`${folder}/${model}`, from, to);
  writeFileSync(`${folder}/in`, `${lines.join("\n")}\n`);
  const { status, stdout, output } = shell(`${command()} < in`, folder);
  expect(status, output).toBe(0);
  return stdout
    .trim()
    .split("\n")
    .map((line, i) => readReply(line, { further: {}, ...parseRequest(lines[i]) }));
}

/** Names are compared in one spelling. */
function plain(reply) {
  if (reply instanceof Error) return `${reply.errorKind}: ${reply.details.output}`;
  const named = JSON.stringify(reply.named ?? {}).replace(/"\w+":/g, (key) => key.toLowerCase().replaceAll("_", ""));
  return { numbers: [...reply], named: JSON.parse(named) };
}

const run = (words, streams = 1) => `simulate 1 0 2 0 2 1 1 ${streams} ${words}`.trim();
const delays = (...numbers) => ({ numbers, named: {} });

/** A result with each kind of space, as a string literal that every language here reads alike. */
const SPACES = "a \u3000\u00a0\u0085\ufeff\u2003快🙂";
const SPACES_LITERAL = `"${SPACES}"`;

const CSHARP = { language: "csharp", model: "Model.cs", command: () => "mcs -out:port.exe *.cs >&2 && mono port.exe" };
const JAVA = { language: "java", model: "Model.java", command: () => "javac -encoding UTF-8 *.java && java Adapter" };
const LUA = {
  language: "lua",
  model: "model.lua",
  edits: [
    [
      "local model = {}",
      'local model = { null = {}, fields = { fast = false, max_attempts = 0, cap = 0, mode = "", steps = "[]" } }',
    ],
    [
      "  local draw = model",
      `if streams < 1 then error("no streams") end
      if streams == 7 then return { [1] = 5, [3] = 6 } end
      do return { config.fast and 1 or 0, config.max_attempts, config.cap, #config.steps - 2, config.mode:byte(1, -1) } end $&`,
    ],
    [
      "    p50 =",
      `p90 = 9, playable = true, none = model.null, grade = "a \\"b", quartiles = { 1, 2.5 }, by = { a = 1 },
      spaces = ${SPACES_LITERAL}, flags = { true, false },
      odd = ({ [4] = { 1, nil, 3, [9] = 4 }, [5] = { 1, a = 2 }, [6] = { [0] = 1, 2 }, [7] = { print } })[samples[1]], $&`,
    ],
  ],
};

/** A typed list shows its sum, and JSON text its length less 2. For [1,2] both are 3. */
const ADAPTERS = {
  node: {
    language: "node",
    model: "model.mjs",
    command: () => "node adapter.mjs",
    edits: [
      [
        "export const draws",
        'export const fields = { fast: false, maxAttempts: 0n, cap: 0, mode: "", steps: [] };\n$&',
      ],
      [
        "intervalMs }, streams) {",
        `intervalMs, fast, maxAttempts, cap, mode, steps }, streams) {
        if (streams < 1) throw new Error("no streams");
        return [+fast, maxAttempts, cap, steps.reduce((a, b) => a + b, 0), ...Buffer.from(mode)];`,
      ],
      [
        "    p50:",
        `p90: 9, playable: true, none: undefined, grade: "a \\"b", quartiles: [1, 2.5], by: { a: 1 },
        spaces: ${SPACES_LITERAL}, flags: [true, false],
        ...{ 4: { odd: [new Set([1])] }, 5: { odd: () => 1 } }[samples[0]], $&`,
      ],
    ],
  },
  python3: {
    language: "python",
    model: "model.py",
    command: () => "python3 adapter.py",
    edits: [
      [
        "streams):",
        `streams, fast=False, max_attempts=0, cap=0, mode="", steps=len):
    if streams < 1: raise ValueError("no streams")
    return [int(fast), max_attempts, cap, sum(steps), *mode.encode()]`,
      ],
      [
        "[mean(samples)]",
        `[mean(samples), dict(p90=9, playable=True, none=None, grade='a "b', quartiles=(1, 2.5), by={"a": 1},
        spaces=${SPACES_LITERAL}, flags=[True, False], **({"odd": ODD[samples[0]]} if samples[0] in ODD else {}))]`,
      ],
      [
        "import math",
        `import collections, dataclasses, datetime, enum, math
Mode = enum.Enum("Mode", {"FAST": 2})
class Plain:
    def __init__(self): self.count, self._cache = 1, 2
class Slotted:
    __slots__ = ("count",)
    def __init__(self): self.count = 1
CYCLE = []
CYCLE.append(CYCLE)
ODD = {
    4: [dataclasses.make_dataclass("Row", ["wait"])(datetime.timedelta(milliseconds=1.5)), Plain(), Slotted()],
    5: {Mode.FAST: collections.namedtuple("Pair", "low mode")(1, Mode.FAST), 50.0: collections.deque([b"a"])},
    6: [{1}], 7: object(), 8: CYCLE, 9: len,
}`,
      ],
    ],
  },
  go: {
    edits: [],
    command: () =>
      changedGo(HOST, [
        [/\tMode .*\n.*\n.*\n/, "Fast bool\nMaxAttempts int\nCap float64\nMode string\nSteps []float64\n"],
        [/\/\/ departure gives.*(?=func Percentile)/s, "func Simulate(c SimConfig, streams int) []float64 {\n}\n"],
        ['"math/rand"', ""],
        [
          "[]float64 {\n}",
          `[]float64 {
          if streams < 1 { panic("no streams") }
          shown := []float64{map[bool]float64{true: 1}[c.Fast], float64(c.MaxAttempts), c.Cap, Mean(c.Steps) * 2}
          for _, one := range []byte(c.Mode) { shown = append(shown, float64(one)) }
          return shown }`,
        ],
        [
          /Max, Mean float64[^}]*}/,
          "Max, Mean float64; Playable bool; None *int; Grade string; Quartiles []float64; By map[string]int; Spaces string; Flags []bool }",
        ],
        [
          /return LatencyStat{.*\n.*/,
          `return LatencyStat{P50: at(50), P99: 3, Max: 3, Mean: 3, P90: 9, Playable: true, Grade: "a \\"b",
            Quartiles: []float64{1, 2.5}, By: map[string]int{"a": 1}, Spaces: ${SPACES_LITERAL.replace("\ufeff", "\\ufeff")}, Flags: []bool{true, false}}`,
        ],
      ]).join(" "),
  },
  mcs: {
    ...CSHARP,
    edits: [
      ["using System;", "$& using System.Collections.Generic; using System.Linq;"],
      [
        "int Count;",
        "$& public bool Fast; public int MaxAttempts; public double Cap; public string Mode; public double[] Steps;",
      ],
      [
        "Max, Mean;",
        `$& public int P90 => 9; public bool Playable => true; public double? None => null; public string Grade => "a \\"b";
        public double[] Quartiles => new[] { 1, 2.5 }; public Dictionary<string, int> By => new Dictionary<string, int> { ["a"] = 1 };
        public string Spaces => ${SPACES_LITERAL.replace("\u0085", "\\u0085")}; public bool[] Flags => new[] { true, false };`,
      ],
      [
        "Func<double> draw =",
        `if (streams < 1) throw new ArgumentException("no streams");
        var shown = new[] { config.Fast ? 1 : 0, config.MaxAttempts, config.Cap, config.Steps.Sum() };
        return shown.Concat(System.Text.Encoding.UTF8.GetBytes(config.Mode).Select(one => (double)one)).ToArray(); $&`,
      ],
    ],
  },
  javac: {
    ...JAVA,
    edits: [
      ["import java.util.Arrays;", "import java.util.*;"],
      [
        "double intervalMs)",
        "double intervalMs, boolean fast, int maxAttempts, double cap, String mode, List<Double> steps)",
      ],
      [
        "Summary(double p50,",
        "Summary(int p90, boolean playable, Double none, String grade, double[] quartiles, Map<String, Integer> by, String spaces, boolean[] flags, double p50,",
      ],
      [
        "new Summary(",
        `$&9, true, null, "a \\"b", new double[] { 1, 2.5 }, Map.of("a", 1), ${SPACES_LITERAL}, new boolean[] { true, false }, `,
      ],
      [
        "DoubleSupplier draw =",
        `if (streams < 1) throw new IllegalArgumentException("no streams");
        byte[] bytes = config.mode().getBytes(java.nio.charset.StandardCharsets.UTF_8);
        double sum = config.steps().stream().reduce(0.0, Double::sum);
        double[] shown = Arrays.copyOf(new double[] { config.fast() ? 1 : 0, config.maxAttempts(), config.cap(), sum }, 4 + bytes.length);
        for (int i = 0; i < bytes.length; i++) shown[4 + i] = bytes[i] & 255;
        if (streams > 0) return shown; $&`,
      ],
    ],
  },
  "c++": {
    language: "cpp",
    model: "model.hpp",
    command: () => "c++ -std=c++17 -o port adapter.cpp && ./port",
    edits: [
      ["double interval;", "$& bool fast; int max_attempts; double cap; std::string mode, steps;"],
      [
        "// Every draw",
        `template <class Field> void further_fields(Config& c, Field field) {
          field("fast", c.fast); field("max_attempts", c.max_attempts); field("cap", c.cap); field("mode", c.mode); field("steps", c.steps);
        }
        template <class Result> void further_results(const Summary&, Result result) {
          result("p90", 9); result("playable", std::vector<bool>{true}[0]); result("none", std::optional<double>()); result("grade", "a \\"b");
          result("quartiles", std::vector<double>{1, 2.5}); result.json("by", "{\\"a\\": 1}");
          result("spaces", ${SPACES_LITERAL}); result("flags", std::vector<bool>{true, false});
        } $&`,
      ],
      [
        "auto random = draws(config",
        `if (streams < 1) throw std::invalid_argument("no streams");
        std::vector<double> shown{1.0 * config.fast, 1.0 * config.max_attempts, config.cap, config.steps.size() - 2.0};
        for (unsigned char one : config.mode) shown.push_back(one);
        return shown; $&`,
      ],
    ],
  },
  rustc: {
    language: "rust",
    model: "model.rs",
    command: () => "rustc --edition 2021 -A warnings -o port main.rs && ./port",
    edits: [
      [
        "pub interval: f64,",
        "$& pub fast: bool, pub max_attempts: u8, pub cap: f64, pub mode: String, pub steps: String,",
      ],
      [
        "/// Every draw",
        `pub fn further_fields(c: &mut Config) -> Vec<(&str, &mut dyn std::any::Any)> {
          vec![("fast", &mut c.fast), ("max_attempts", &mut c.max_attempts), ("cap", &mut c.cap), ("mode", &mut c.mode), ("steps", &mut c.steps)]
        }
        pub fn further_results(_: &[f64]) -> Vec<(&'static str, String)> {
          vec![("p90", "9".into()), ("playable", "true".into()), ("none", "null".into()), ("grade", format!("{:?}", "a \\"b")),
            ("quartiles", format!("{:?}", [1.0, 2.5])), ("by", "{\\"a\\": 1}".into()),
            ("spaces", format!("{:?}", ${SPACES_LITERAL})), ("flags", format!("{:?}", [true, false]))]
        } $&`,
      ],
      [
        "let mut random = generator(config",
        `assert!(streams >= 1, "no streams");
        let shown = [config.fast as u8 as f64, config.max_attempts as f64, config.cap, config.steps.len() as f64 - 2.0];
        if streams == 7 { return Err("seven streams"); }
        return Ok(shown.into_iter().chain(config.mode.bytes().map(f64::from)).collect()); $&`,
      ],
      ["streams: i32) -> Vec<f64>", "streams: i32) -> Result<Vec<f64>, &'static str>"],
      ["    delays\n}", "    Ok(delays)\n}"],
    ],
  },
  "lua5.4": { ...LUA, command: () => "lua5.4 adapter.lua" },
  luajit: { ...LUA, command: () => "luajit adapter.lua" },
};

const TEXT = 'a "b,]=\\1\né快🙂';
/** The numbers with which a team's Go marks a dropped message. */
const MARKERS = [Infinity, -Infinity, Number.NaN, Number.MAX_VALUE, -Number.MAX_VALUE, 2 ** 63];
const MARKER_CASES = MARKERS.map((x) => [`reads and echoes the sample ${x}`, `mean ${x}`, delays(x, x)]);
const TRUE = expect.toBeOneOf([1, true]);
const CASES = [
  ...MARKER_CASES,
  [
    "hands its model a loss rate of 1 and negative times",
    'simulate 1 1 -2 -1 -1 1 -1 1 fast=0 maxAttempts=3 cap=0 mode="" steps=[]',
    delays(0, 3, 0, 0),
  ],
  [
    "hands its model a negative count, or refuses it",
    'simulate 1 0 2 0 2 -1 1 1 fast=0 maxAttempts=3 cap=0 mode="" steps=[]',
    expect.toBeOneOf([delays(0, 3, 0, 0), expect.stringMatching(/^error: /)]),
  ],
  [
    "lists its fields",
    "fields",
    {
      numbers: [],
      named: expect.toSatisfy((named) => Object.keys(named).sort().join() === "cap,fast,maxattempts,mode,steps"),
    },
  ],
  ["takes each, in any spelling", run('FAST=1 maxAttempts=3 cap=0.1 mode="" steps=[1,2]'), delays(1, 3, 0.1, 3)],
  ["takes a 0 for false", run('fast=0 max_attempts=0 cap=1e-7 mode="" steps=[]'), delays(0, 0, 1e-7, 0)],
  [
    "takes any text",
    run(String.raw`fast=0 maxAttempts=0 cap=0 steps=[] mode="a\u0020\"b,]=\\1\n\u00e9\u5feb\ud83d\ude42"`),
    delays(0, 0, 0, 0, ...Buffer.from(TEXT)),
  ],
  ["refuses where its model throws", run("", 0), expect.stringMatching(/^error: .*no streams/)],
  [
    "gives results of every kind, after a refusal too",
    "summarize 3",
    {
      numbers: [3, 3, 3, 3, 3],
      named: {
        p90: 9,
        playable: TRUE,
        none: null,
        grade: 'a "b',
        quartiles: [1, 2.5],
        by: { a: 1 },
        spaces: SPACES,
        flags: [TRUE, expect.toBeOneOf([0, false])],
      },
    },
  ],
];

/** The models of the dynamic languages choose a result `odd` by their first sample. */
const givingOdd = (odd) => expect.objectContaining({ named: expect.objectContaining({ odd }) });
const NAMING_ODD = expect.stringMatching(/^error: .*The result odd /i);
const LUA_CASES = [
  ["keeps each entry of a table with gaps", "summarize 4", givingOdd({ 1: 1, 3: 3, 9: 4 })],
  ["keeps each entry of a list with a name in it", "summarize 5", givingOdd({ 1: 1, a: 2 })],
  ["keeps each entry of a table that starts at 0", "summarize 6", givingOdd({ 0: 1, 1: 2 })],
  ["names a result that holds a function", "summarize 7", NAMING_ODD],
  ["refuses delays with a gap", run("", 7), expect.stringMatching(/^error: .*gap/)],
];
/** The cases that only one language has. They run on the same build as the others. */
const OWN_CASES = {
  node: [
    ["names a result that holds a Set", "summarize 4", NAMING_ODD],
    ["names a result that is a function", "summarize 5", NAMING_ODD],
  ],
  python3: [
    ["writes objects and a timedelta", "summarize 4", givingOdd([{ wait: 1.5e6 }, { count: 1 }, { count: 1 }])],
    ["writes named tuples, enums and bytes", "summarize 5", givingOdd({ 2: { low: 1, mode: 2 }, 50: [[97]] })],
    ["names a result that holds a set", "summarize 6", NAMING_ODD],
    ["names a result with no attributes", "summarize 7", NAMING_ODD],
    ["names a result that contains itself", "summarize 8", NAMING_ODD],
    ["names a result that is a function", "summarize 9", NAMING_ODD],
  ],
  rustc: [["refuses where its model returns Err", run("", 7), expect.stringMatching(/^error: .*seven streams/)]],
  "lua5.4": LUA_CASES,
  luajit: LUA_CASES,
};

function testCases(adapter, cases) {
  const replies = once(() =>
    repliesOf(
      adapter,
      cases.map(([, line]) => line),
    ),
  );
  test.each(cases.map(([name], i) => [name, i]))("%s", (_, i) => expect(plain(replies()[i])).toEqual(cases[i][2]));
}

for (const [program, adapter] of Object.entries(ADAPTERS)) {
  describe.skipIf(lacks(program))(`the adapter for ${program}`, () =>
    testCases(adapter, [...CASES, ...(OWN_CASES[program] ?? [])]),
  );
}

// The Godot starter has no further fields, so its model is left as it is.
describe.skipIf(lacks("godot3-server"))("the adapter for Godot", () => {
  const command = () => "HOLCHECK_REQUESTS=in HOLCHECK_ANSWERS=out godot3-server --script adapter.gd >&2 && cat out";
  testCases({ language: "godot", edits: [], command }, [
    ["hands its model a loss rate of 1 and a negative count", "simulate 1 1 2 0 2 -1 1 1", delays()],
    ["hands its model a negative RTT", "simulate 1 0 -2.5 0 2 1 1 1", delays(-1.25)],
    ...MARKER_CASES,
  ]);
});

/** These two find their members by reflection. Each model shows its members in this order. */
const TYPED = {
  mcs: {
    ...CSHARP,
    edits: [
      [
        "public struct SimConfig",
        "public enum Mode { NORMAL, FAST_RETRY } public struct Fec { public int Group; } public class Burst { public double Loss; } $&",
      ],
      [
        "public struct Summary",
        `public class Step { public Step(double AfterMs, int Tries = 3) { this.AfterMs = AfterMs; tries = Tries; }
          public double AfterMs { get; } public int Tries => tries; readonly int tries; }
        public class Node { public System.Collections.Generic.List<Node> Children; }
        public class Ring { public Ring Next => this; } public class Closed { int count; } $&`,
      ],
      [
        "int Count;",
        `$& public int Streams; public Fec Fec; public Burst Burst { get; set; } public Mode Mode; public TimeSpan Wait;
        public short Window; public byte Level { get; } public int Twice => 2; int secret;
        public System.Collections.Generic.List<Step> Steps; public Fec[][] Grid; public Node Tree; public double[] Backoff;
        public System.Collections.Generic.Dictionary<string, Burst> By; public Step First;`,
      ],
      [
        "Max, Mean;",
        "$& public Fec Tail => new Fec { Group = 2 }; public TimeSpan Worst => TimeSpan.FromTicks(3); public double? Some => 1; public object Odd => Max == 4 ? new Ring() : Max == 5 ? new Closed() : (object)null;",
      ],
      [
        "Func<double> draw =",
        `Step step = config.First ?? config.Steps?[0];
        if (step != null) return new[] { step.AfterMs, step.Tries };
        return new[] { config.Streams, config.Fec.Group, config.Burst?.Loss ?? -1, (int)config.Mode, config.Wait.Ticks * 100,
          config.Window, config.Level }; $&`,
      ],
    ],
  },
  javac: {
    ...JAVA,
    edits: [
      [
        "double intervalMs) {}",
        `double intervalMs, int streams, Fec fec, Burst burst, Mode mode, java.time.Duration wait_, short window, byte level,
          java.util.List<Step> steps, Fec[][] grid, Node tree, double[] backoff, java.util.Map<String, Burst> by, java.util.Optional<Step> first) {}
        record Step(double afterMs, int tries) {} record Node(java.util.List<Node> children) {}
        enum Mode { NORMAL, FAST_RETRY } record Fec(int group) {} record Burst(double loss) {}`,
      ],
      [
        "Summary(double p50,",
        "Summary(Object odd, Fec tail, java.time.Duration worst, java.util.OptionalDouble some, double p50,",
      ],
      ["new Summary(", "$&null, new Fec(2), java.time.Duration.ofNanos(300), java.util.OptionalDouble.of(1), "],
      [
        "DoubleSupplier draw =",
        `if (streams > 0) return new double[] { config.streams(), config.fec().group(), config.burst() == null ? -1 : config.burst().loss(),
          config.mode().ordinal(), config.wait_().toNanos(), config.window(), config.level() }; $&`,
      ],
    ],
  },
};

const ALL = 'fecGroup=4 burst={"loss":0.5} mode="fastRetry" wait=2500 window=300 level=7';
const naming = (words) => expect.stringMatching(new RegExp(`^error: .*The (member|component) ${words}`, "i"));
const TYPED_CASES = [
  [
    "lists a nested member with its own, and no Streams",
    "fields",
    {
      numbers: [],
      named: {
        fec: { group: 0 },
        burst: { loss: 0 },
        steps: [{ afterms: 0, tries: 0 }],
        grid: [[{ group: 0 }]],
        by: { "*": { loss: 0 } },
        first: { afterms: 0, tries: 0 },
        tree: { children: null },
        backoff: null,
        window: 0,
        level: 0,
        mode: expect.toBeOneOf([0, null]),
        wait: expect.toBeOneOf([0, null]),
      },
    },
  ],
  ["sets every member", run(ALL, 9), delays(9, 4, 0.5, 1, 2500, 300, 7)],
  [
    "takes an enum by its number",
    run(ALL.replace('"fastRetry"', "1").replace('{"loss":0.5}', "null")),
    delays(1, 4, -1, 1, 2500, 300, 7),
  ],
  ["names an unknown key", run(ALL.replace("loss", "rate")), naming("burst has no member rate; add it")],
  [
    "names a constant that the enum lacks",
    run(ALL.replace("fastRetry", "slow")),
    naming("mode .* cannot be slow; give it"),
  ],
  ["names a number that does not fit", run(ALL.replace("300", "70000")), naming("window .* cannot be 70000; give it")],
  ["names a null that does not fit", run(ALL.replace("300", "null")), naming("window cannot be null; ")],
  ["names a list that does not fit", run(ALL.replace("300", "[1]")), naming("window .*make it an array")],
  [
    "gives nested and nullable results",
    "summarize 3",
    { numbers: [3, 3, 3, 3, 3], named: { odd: null, tail: { group: 2 }, worst: 300, some: 1 } },
  ],
];

describe.skipIf(lacks("javac"))("the adapter for Java", () => testCases(TYPED.javac, TYPED_CASES));

describe.skipIf(lacks("mcs"))("the adapter for C#", () => {
  testCases(TYPED.mcs, [
    ...TYPED_CASES,
    ["calls a constructor that has parameters", run('steps=[{"after_ms":5,"tries":2}]'), delays(5, 2)],
    ["does so for a member that comes in parts, with its defaults", run("firstAfterMs=5"), delays(5, 3)],
    ["names a key that a constructor lacks", run('first={"rate":1}'), naming("first has no member rate")],
    ["names a result that contains itself", "summarize 4", NAMING_ODD],
    ["names a result with no public members", "summarize 5", NAMING_ODD],
    ["names a computed property", run("twice=2"), naming("Twice is computed; give it a setter")],
    ["names a member that is not public", run("secret=2"), naming("secret is not public")],
    ["names a time that is finer than a tick", run("wait=150"), naming("Wait .* cannot be 150")],
  ]);
  testCases({ ...CSHARP, edits: [["int Count;", "$& public (int Group, int Size) Fec;"]] }, [
    ["names a tuple", run("fecGroup=4"), naming("Fec is a tuple.*make it a struct")],
  ]);
});
