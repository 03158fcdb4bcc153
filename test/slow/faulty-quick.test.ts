import { QUICK } from "../zoo/build.ts";
import { testFaultyPorts } from "../zoo/judge.ts";

testFaultyPorts("Go's generator", QUICK);
