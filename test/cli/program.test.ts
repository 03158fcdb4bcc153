import { expect, test } from "vitest";
import { cli } from "../support.ts";

const _rows = async (options) => JSON.parse((await cli(["simulate", "--format", "json", ...options])).stdout);

test.each([
  ["simulate --loss 5", /--loss.*Did you mean 5%\?/],
  ["simulate --loss 100%", /--loss.*Did you mean 99%\?/],
  ["simulate --loss -5%", /--loss.*Did you mean 5%\?/],
  ["simulate --loss 0,05", /--loss.*write 0\.05;/],
  ["simulate --loss 2,5%", /--loss.*write 2\.5%;/],
  ["simulate --loss 0.1,0.5,1%", /--loss.*whether 0\.1 means 0\.1%/],
  ["simulate --interval 30,60Hz", /--interval.*whether 30 means 30hz/],
  ["simulate --loss lots", /--loss.*like 5% or 0\.05/],
  ["simulate --loss ,", /--loss.*needs a value/],
  ["simulate --loss 99.999999%", /lossRate.*attempts/],
  ["simulate --interval 33,3", /--interval.*write 33\.3;/],
  ["simulate --interval 0Hz", /--interval.*above 0/],
  ["simulate --rtt -60", /--rtt.*Did you mean 60\?/],
  ["simulate --rtt 60%", /--rtt.*60ms/],
  ["simulate --streams 1,000", /--streams.*write 1000;/],
  ["simulate --streams 1.5", /--streams.*whole number/],
  ["simulate --count 1.000", /--count.*Did you mean 1000\?/],
  ["simulate --count 1e9", /--count.*whole number/],
  ["simulate --seed 1e30", /--seed.*whole number/],
  ["simulate --seed 9223372036854775808", /--seed.*64-bit/],
  ["simulate --plot out.png", /--plot.*out\.svg/],
  ["simulate --plot out.svg --streams 1,2,3,4,5,6,7,8,9", /--plot has room/],
  [
    `simulate ${["seed", "rtt", "jitter", "interval"].map((name) => `--${name} 1,2,3,4,5,6,7,8,9`).join(" ")}`,
    /more than 10000 rows/,
  ],
  ["simulate --los 5%", /Did you mean --loss\?/],
  ["simulat", /Did you mean simulate\?/],
  ["timeline --count 1000", /--count.*1 to 200/],
  ["check", /command after --/],
  ["check --seed 9007199254740993 -- true", /--seed.*too large/],
  ["check --timeout 0 -- true", /--timeout.*above 0/],
  ["check --only laws -- true", /matches no check/],
  ["check --report out.txt -- true", /\.json, \.xml or \.md/],
  ["check python3 -u adapter.py", /unknown option '-u'.*put -- in front/],
  ["check --only law, state -- true", /"state" stands before --.*no spaces/],
  ["simulate --loss 1%, 5%", /list with no spaces/],
  ["check --replay none.json -- true", /none\.json cannot be replayed/],
  ["record -- ./adapter", /command after --/],
  ["record -- python3 adapter.py", /name comes first, and ends in \.json/],
  ["record r.json --field maxBackoff -- true", /--field.*name and its values/],
  ["record r.json --field a=0, 1 -- true", /"1" stands before --/],
  ["init cobol here", /typescript, csharp, java, lua, godot, node, python, cpp, rust, go/],
])("holcheck %s is one line of error", async (line, message) => {
  const { status, stdout, stderr } = await cli(line);
  expect([status, stdout]).toEqual([2, ""]);
  expect(stderr).toMatch(/^error: .*\n$/);
  expect(stderr).toMatch(message);
});

test("help is no error, but no command is", async () => {
  expect(await cli("--help")).toMatchObject({ status: 0, stdout: expect.stringContaining("timeline") });
  expect(await cli("")).toMatchObject({ status: 2, stderr: expect.stringContaining("timeline") });
});
