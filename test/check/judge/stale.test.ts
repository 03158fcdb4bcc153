import { expect, test } from "vitest";
import { findUnsetMembers } from "../../../src/check/judge/stale.ts";

test.each([
  ["behind a pointer", { Loss: 0, Len: 0 }, [null, { loss: 0.5 }], ["f.Len"]],
  ["that another value sets", { Loss: 0, MaxLen: 0 }, [{ loss: 0.5 }, { max_len: 2 }], []],
  ["in a slice", [{ At: 0, Wait: 0 }], [null, [], [{ at: 1 }]], ["f.Wait"]],
  ["in a map", { "*": { Loss: 0, Len: 0 } }, [{}, { chat: { loss: 1 } }], ["f.Len"]],
  ["of a struct in a struct", { Inner: { A: 0, B: 0 } }, [{ inner: { a: 1 } }, {}], ["f.Inner.B"]],
  ["of a struct that is never set", { Loss: 0 }, [null], []],
  ["of a map that is always empty", { "*": { Loss: 0 } }, [{}], []],
  ["of a list that is given as an object", [{ At: 0 }], [{ other: 1 }], []],
  ["of a field that is listed as text", "abc", [{ other: 1 }], []],
  ["of a field that is not listed", undefined, [{ other: 1 }], []],
])("a member %s", (_, example, values, unset) => {
  expect(findUnsetMembers({ f: example }, { f: values })).toEqual(unset);
});
