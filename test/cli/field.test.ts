import { expect, test } from "vitest";
import { parseField } from "../../src/cli/field.ts";

test.each([
  ["0,1,4,64", [0, 1, 4, 64]],
  [" .5, +1., 1E3,, 1, ", [0.5, 1, 1000]],
  ["１，−２", [1, -2]],
  ["true,false,null", [1, 0, null]],
  ['normal, Fast,"low latency",快，v1.2-rc', ["normal", "Fast", "low latency", "快", "v1.2-rc"]],
  ['"","a,b","true","200ms"', ["", "a,b", "true", "200ms"]],
  ["[],[1, 2,4],[true]", [[], [1, 2, 4], [true]]],
  ['null,{"loss":0.5, "on": true}', [null, { loss: 0.5, on: true }]],
  // cmd.exe takes the quotes away.
  ["{loss:0.5},[a,b]", [{ loss: 0.5 }, ["a", "b"]]],
])("--field a=%s is read", (text, values) => {
  expect(parseField(`a=${text}`)).toEqual({ a: values });
});

test.each([
  ["a", /name and its values/],
  ["a=", /needs a value/],
  ["größe=1", /ASCII/],
  ["RTTMs=1", /chooses RTTMs itself.*--cases/],
  ["a=1;2", /is no number/],
  ["a=200ms", /no units.*nanoseconds/],
  ["a=0,05", /fraction with a point/],
  ["a=1,000", /no grouping/],
  ["a=9007199254740993", /lose digits/],
  ["a=+9007199254740993", /lose digits/],
  ["a=[1,2", /Give JSON values/],
  // What a shell leaves of "",fast and of its like.
  ...["a=,fast", "a=fast,", "a=slow,,fast", "a=[x,,y]"].map((text) => [text, /spare comma.*'mode="",fast'/]),
  ...["a=normal fast", "a=normal、fast", "a=normal;fast", "a=normal|fast", "a=normal/fast"].map((text) => [
    text,
    /not clear whether normal.fast is one value/,
  ]),
  ['a="fast', /Give JSON values/],
])("--field %s is refused", (text, message) => {
  expect(() => parseField(text)).toThrow(message);
});
