import { QUICK } from "../zoo/build.ts";
import { testFaultyPorts } from "../zoo/judge.ts";

testFaultyPorts("its own generator");
testFaultyPorts("its own generator", QUICK);
