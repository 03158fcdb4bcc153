// test/slow/package.test.ts sees it fail, from an installed package.
import { describePort } from "../src/vitest.ts";
import { build } from "./zoo/build.ts";

describePort("the Node starter", build([]), { require: "exact", depth: "quick" });
