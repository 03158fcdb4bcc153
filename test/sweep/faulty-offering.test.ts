import { QUICK } from "../zoo/build.ts";
import { testFaultyPorts } from "../zoo/judge.ts";

testFaultyPorts("its own generator and `random`");
testFaultyPorts("its own generator and `random`", QUICK);
