// A changed Go behind the adapter that `init` writes: docs/kcp.go, with a string, a slice, dropped messages and further results.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { HOST } from "../../scripts/build-go.ts";
import { checkPort, openPort } from "../../src/index.ts";
import { fc, runs } from "../../src/laws.ts";
import { blocksOf } from "../docs.ts";
import { once, recordOf, scratch } from "../support.ts";
import { build } from "../zoo/build.ts";
import { MODES, OF_THE_WALK } from "../zoo/changed.ts";
import { edit, init } from "./following.ts";
import { changedGo } from "./go.ts";
import { lacks } from "./tools.ts";

const WITH_SLIP = [...OF_THE_WALK, ...MODES.bugs["does not repeat the last entry"]];
const SHORT = "--depth quick";

function pythonPort(afterTheList) {
  const folder = scratch();
  init("python", folder, "", "port");
  const model = `${folder}/port/model.py`;
  edit(model, "interval, streams):", 'interval, streams, mode="not fast", backoff=(), max_attempts=0):');
  edit(model, "timeout = ", 'timeout = rtt if mode == "fast" else ');
  edit(
    model,
    / {8}while next.*\n.*\n/,
    `        multiple, lost = 1, 0
        while (lost < max_attempts or not max_attempts) and next(generator) < loss_rate:
            multiple = backoff[lost] if lost < len(backoff) else ${afterTheList}
            lost += 1
            attempt += multiple * timeout
        if lost == max_attempts > 0:
            continue
`,
  );
  edit(
    model,
    "[mean(samples)]",
    '[mean(samples), {"P90": percentile(samples, 90), "quartiles": [percentile(samples, p) for p in (25, 75)]}]',
  );
  return { command: ["python3", `${folder}/port/adapter.py`] };
}

describe.skipIf(lacks("go")).each([
  ["amd64", "exact"],
  ["arm64", "close"],
])("recorded on %s,", (architecture, verdict) => {
  let command = [];
  let reference = "";
  let printed = "";
  const verdictOf = async (port, only) => (await checkPort(port, { reference, only })).verdict;
  beforeAll(async () => {
    command = changedGo(architecture);
    ({ file: reference, stdout: printed } = await recordOf(command, MODES.fields, ""));
  });

  test("record says whether the build fuses, and how to switch that off", () => {
    expect(printed.includes("-gcflags=all=-d=fmahash=qn")).toBe(architecture === "arm64");
  });

  test("the file is under 1.6 MB", () => expect(readFileSync(reference).length).toBeLessThan(1.6e6));

  test(`a right JavaScript port is ${verdict}, and one with a slip is wrong`, async () => {
    expect([await verdictOf(build(OF_THE_WALK)), await verdictOf(build(WITH_SLIP), "compare/runs")]).toEqual([
      verdict,
      "wrong",
    ]);
  });

  test.skipIf(lacks("python3"))("so it is for a Python port", async () => {
    expect([await verdictOf(pythonPort("multiple")), await verdictOf(pythonPort("1"), "compare/runs")]).toEqual([
      verdict,
      "wrong",
    ]);
  });

  test("the Go is held to its own recording, which shows when that is stale", async () => {
    const later = changedGo(HOST, [["= link.Backoff[lost]", "*= link.Backoff[lost]"]]);
    expect([await verdictOf({ command }), await verdictOf({ command: later }, "compare/runs")]).toEqual([
      "exact",
      "wrong",
    ]);
    const withField = changedGo(architecture, [["\tMode ", "\tDeadlineMs *float64\n$&"]]);
    const withResult = changedGo(architecture, [["P90, P99", "P90, P95, P99"]]);
    for (const newer of [withField, withResult]) {
      const report = await checkPort({ command: newer }, { reference, only: "state" });
      expect(report).toMatchObject({ verdict: "unchecked", findings: [{ cause: "stale-recording" }] });
    }
  });
});

test.skipIf(lacks("go"))("a recording of a Go has the same bytes twice", async () => {
  const command = changedGo(HOST);
  const bytes = async () => readFileSync((await recordOf(command, MODES.fields, "")).file);
  expect((await bytes()).equals(await bytes())).toBe(true);
});

describe.skipIf(lacks("go"))("the Go adapter", () => {
  const answersOf = (command, ...lines) =>
    execFileSync(command[0], command.slice(1), { input: `${lines.join("\n")}\n`, encoding: "utf8" })
      .trim()
      .split("\n");

  test("answers the manual's example as shown", () => {
    const { code } = blocksOf("docs/changed-go.md").find((block) => block.code.startsWith("> fields"));
    const side = (mark) => code.match(new RegExp(`(?<=^${mark} ).*`, "gm"));
    expect(answersOf(changedGo(HOST), ...side(">"))).toEqual(side("<"));
  });

  const RUN = "simulate 1 0 2 0 2 1 1 1";
  /** A Go with these further fields, whose Simulate shows its config in a panic. */
  const showing = (fields, types = "") =>
    changedGo(HOST, [
      ["\tMode ", `${fields}\n$&`],
      ['"math"', '"fmt"\n"math"\n"time"'],
      [/func Simulate.*/, `var _ time.Time\n${types}\n$&\npanic(fmt.Sprintf("%+v", link))`],
    ]);

  test("lists and sets every exported field, whatever its type", () => {
    const command = showing(
      "RTOLimit uint8\nFast bool\nFEC struct{ Group int }\nWait time.Duration\nAt time.Time\nBy map[string]int\nhidden int\nbase\nStreams int",
      "type base struct{ Mode, Window int }",
    );
    const words = 'FECGROUP=2 fast=1 wait=2000000 by={"a":1} baseMode=7 window=3 mode="a\\u0020b" backoff=[1,2]';
    expect(answersOf(command, "fields", `simulate 1 0 2 0 2 1 1 9 ${words}`)).toEqual([
      'ok rtoLimit=0 fast=0 fecGroup=0 wait=0 at="0001-01-01T00:00:00Z" by=null baseMode=0 window=0 mode="" backoff=null maxAttempts=0',
      expect.stringMatching(
        /^error .*Fast:true FEC:{Group:2} Wait:2ms .* By:map\[a:1\] .*{Mode:7 Window:3} Streams:9 Mode:a b Backoff:\[1 2\]/,
      ),
    ]);
  });

  const withNestedFields = once(() =>
    showing(
      `OnDrop func(); On *bool; Burst *struct{ Loss float64; Pair [2]int }; Pairs [][2]float64; Level level
      Steps []step; Two [2]struct{ N int }; By map[int]*struct{ Loss float64 }; Tree *node; Since *time.Time`,
      `type level int
      func (l *level) UnmarshalText(text []byte) error { *l = level(len(text)); return nil }
      type Base struct{ Window int }
      type step struct {
        AfterMs int \`json:"after"\`
        Secret bool \`json:"-"\`
        Quoted int \`json:"q,string"\`
        Base
        hidden int
      }
      type node struct{ N int; Next *node; Children []node }`,
    ),
  );

  test("lists the members of a struct behind a pointer, or in a slice, an array or a map", () => {
    expect(answersOf(withNestedFields(), "fields")[0].split(" ")).toEqual([
      ..."ok onDrop=null on=null".split(" "),
      'burst={"Loss":0,"Pair":[0,0]}',
      ..."pairs=null level=0".split(" "),
      'steps=[{"AfterMs":0,"Secret":0,"Quoted":0,"Window":0}]',
      'two=[{"N":0},{"N":0}]',
      'by={"*":{"Loss":0}}',
      'tree={"N":0,"Next":null,"Children":null}',
      ...'since=null mode="" backoff=null maxAttempts=0'.split(" "),
    ]);
  });

  test.each([
    ['steps=[{"after_ms":5,"SECRET":1,"quoted":6,"window":7}]', /AfterMs:5 Secret:true Quoted:6 Base:{Window:7}/],
    ['steps=[{"after":5,"q":"6"}]', /AfterMs:5 Secret:false Quoted:6/],
    ['burst={"Loss":0,"Pair":[0,0]} by={"3":{"loss":1}}', /Burst:0x.* By:map\[3:0x/],
    ["burst=null steps=null by=null", /Burst:<nil> .* Steps:\[\] .* By:map\[\]/],
    ['steps=[{"hidden":1}]', /^unsupported .*unknown field "hidden"/],
    ['steps=[{"after":1,"afterMs":2}]', /^unsupported .*AfterMs is given twice/],
  ])("finds each member of %s by its name or its tag", (words, shown) => {
    expect(answersOf(withNestedFields(), `${RUN} ${words}`)[0]).toMatch(shown);
  });

  test("names the cause and the cure where a field cannot take a value", () => {
    const command = withNestedFields();
    const lists = ["pairs=[[1,2]] level=0", 'level="abc"', "pairs=[[1,2,4]]", "pairs=[[]]", 'burst={"pair":[1]}'];
    expect(answersOf(command, ...lists.map((word) => `${RUN} ${word}`))).toEqual(
      [
        /^error .*Pairs:\[\[1 2\]\] Level:0/,
        /^error .*Level:3/,
        ...Array(3).fill(/^unsupported .*needs a list of 2/),
      ].map((pattern) => expect.stringMatching(pattern)),
    );
    const words = ["onDrop=null on=1", "onDrop=1", "maxAttempts=2.5", "maxAttempts=null", 'burst={"los":1}', "mtu=1"];
    expect(answersOf(command, ...words.map((word) => `${RUN} ${word}`))).toEqual(
      [
        /OnDrop:<nil> On:0x/,
        /^unsupported onDrop is of type func\(\), and cannot be set to 1; .* null alone/,
        /maxAttempts is of type int, and cannot be set to 2.5/,
        /cannot be set to null/,
        /unknown field "los"/,
        /^unsupported .*no further field mtu/,
      ].map((pattern) => expect.stringMatching(pattern)),
    );
  });

  test.each([
    ["Größe int", /Rename it.*größe/],
    ["Loss struct{ Rate float64 }", /two fields of SimConfig have the name LossRate/],
  ])("with the field %s, is told to rename it", async (field, message) => {
    expect((await recordOf(showing(field), [], SHORT)).stderr).toMatch(message);
  });

  /** A Go with these further results, and the values that it gives them. */
  const giving = (fields, values, more = []) =>
    changedGo(HOST, [["Max, Mean float64", `Max, Mean float64; ${fields}`], ["{P50: ", `{${values}, P50: `], ...more]);

  test("gives every exported field of a summary, whatever its type", () => {
    const command = giving(
      "Count int; Any bool; None, Some *float64; Pair [2]uint8; Shares, Nil []float64; Grade string; " +
        "Tail struct{ P95 float32 }; By map[string]int; Rows []struct{ N int }; Other interface{}",
      'Count: len(samples), Any: true, Some: &samples[0], Shares: []float64{math.NaN(), math.Inf(1)}, Grade: "a b", ' +
        'By: map[string]int{"a": 1}, Rows: make([]struct{ N int }, 1), Other: true',
    );
    expect(answersOf(command, "summarize 3")[0]).toContain(
      ' count=1 any=1 none=null some=3 pair=[0,0] shares=[NaN,+Inf] nil=null grade="a\\u0020b" tailP95=0 by={"a":1} rows=[{"N":0}] other=1 ',
    );
  });

  test.each([
    ["Done chan int", "Done: make(chan int)", "the summary's done cannot be written as JSON"],
    ["Hist struct{ counts [4]int }; N int", "N: 1", "the summary's hist holds only what is not exported"],
  ])("stops record at the result %s, and names it", async (fields, values, message) => {
    const { status, stderr } = await recordOf(giving(fields, values), MODES.fields, SHORT);
    expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
  });

  const RESULT_TYPES = `
    type tally struct{ n int }
    func (t *tally) MarshalText() ([]byte, error) { return []byte("my own"), nil }
    type grade int
    func (grade) MarshalText() ([]byte, error) { return []byte("good"), nil }
    type tagged struct {
      Count int \`json:"n,omitempty"\`
      Late bool \`json:"-"\`
      hidden int
    }
    type parsed struct{ Late bool }
    func (*parsed) UnmarshalJSON([]byte) error { return nil }
    type ring struct{ Next *ring }
    type object = map[string]interface{}
    func makeRing() *ring { r := &ring{}; r.Next = r; return r }
    func makeMapCycle() object { m := object{}; m["m"] = m; return m }
    func makeSliceCycle() []interface{} { s := []interface{}{nil}; s[0] = s; return s }
    var shared = &struct{ N int }{1}`;
  const refused = (words) => expect.stringMatching(new RegExp(`^unsupported the summary's deep\\S* ${words}`));
  const TOO_LARGE = refused(".*beyond 2\\^53.*make it a string or a float64, or do not export it");
  /** Each Go expression, and how it is written. */
  const RESULTS = [
    ["tagged{Late: true}", '{"Count":0,"Late":1}'],
    ["parsed{true}", '{"Late":1}'],
    ["[]interface{}{grade(2), time.Second, []byte{7}}", "[2,1000000000,[7]]"],
    ["float32(0.1)", "0.10000000149011612"],
    ["[3]float64{math.NaN(), math.Inf(1), math.Inf(-1)}", "[NaN,+Inf,-Inf]"],
    ["map[grade]bool{2: true, 1: false, 3: true}", '{"1":0,"2":1,"3":1}'],
    ["map[uint64]int{1<<63 + 1: 1}", '{"9223372036854775809":1}'],
    ["[]interface{}{tally{}, &tally{}}", '["my\\u0020own","my\\u0020own"]'],
    ["time.Unix(0, 0).UTC()", '"1970-01-01T00:00:00Z"'],
    ['object{"\\u3000": "\\u00a0\\u0085\\ufeff\\x7f🙂"}', '{"\\u3000":"\\u00a0\\u0085\\ufeff\\u007f\\ud83d\\ude42"}'],
    ["[]interface{}{shared, shared}", '[{"N":1},{"N":1}]'],
    ["[]int64{1 << 53, -1 << 53}", "[9007199254740992,-9007199254740992]"],
    ["int64(-1<<53 - 1)", TOO_LARGE],
    ["uint64(1<<53 + 1)", TOO_LARGE],
    ["big.NewInt(1<<53 + 1)", TOO_LARGE],
    ["makeRing()", refused("contains itself")],
    ["makeMapCycle()", refused("contains itself")],
    ["makeSliceCycle()", refused("contains itself")],
    ["struct{ n int }{}", refused("holds only what is not exported")],
    ['map[interface{}]int{1: 1, "1": 2}', refused('has the key "1" twice')],
  ];
  /** `summarize I` gives the expression at index I as its result `deep`, and `summarize I 0` gives it further down. */
  const withEachResult = once(() =>
    giving("Deep interface{}; Own tally", "Deep: pickResult(samples)", [
      ['"math"', '"math"\n"math/big"\n"time"'],
      [
        "func Mean",
        `${RESULT_TYPES}
        func pickResult(samples []float64) interface{} {
          result := []interface{}{${RESULTS.map(([expression]) => expression)}}[int(samples[0])]
          if len(samples) == 1 { return result }
          return []object{{"a": &struct{ In interface{} }{result}}}
        }
        $&`,
      ],
    ]),
  );

  test.each(RESULTS.map(([expression, written], i) => [expression, written, i]))(
    "treats the result %s alike at every depth",
    (_, written, i) => {
      const answers = answersOf(withEachResult(), `summarize ${i}`, `summarize ${i} 0`);
      const words = answers.map((line) => line.match(/ deep=(\S+) own="my\\u0020own" /)?.[1] ?? line);
      expect(words).toEqual([written, typeof written === "string" ? `[{"a":{"In":${written}}}]` : written]);
    },
  );

  test("never has its own failure recorded as the simulator's refusal", async () => {
    const command = changedGo(HOST, [["\tMode ", "\tStreams uint\n$&"]]);
    const { stdout, file } = await recordOf(command, MODES.fields, `${SHORT} --only compare/guards`);
    expect(stdout).toMatch(/the adapter cannot pass on are left out.*Streams is of type uint/s);
    expect(readFileSync(file, "utf8")).not.toContain("refused");
    const invalid = await recordOf(command, MODES.fields, `${SHORT} --only state/runs --invalid maxAttempts=0.5`);
    expect(invalid.stderr).toContain("maxAttempts=0.5 is given as invalid, but the simulator never gets it");
  });

  test("as an open port, tells a right port from one with a slip", async () => {
    const go = await openPort({ command: changedGo("amd64") });
    const agrees = async ({ simulate }) => {
      const property = fc.asyncProperty(runs(), fc.array(fc.nat(8)), fc.nat(4), async (run, backoff, maxAttempts) => {
        const config = { ...run, mode: "fast", backoff, maxAttempts };
        expect(simulate(config, run.streams)).toEqual([...(await go.simulate(config, run.streams))]);
      });
      return !(await fc.check(property, { seed: 1, endOnFailure: true })).failed;
    };
    expect([await agrees(build(OF_THE_WALK)), await agrees(build(WITH_SLIP))]).toEqual([true, false]);
    await go.close();
  });
});
