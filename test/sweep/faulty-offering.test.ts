import { testFaultyPorts } from "../zoo/judge.ts";

testFaultyPorts("its own generator and `random`");
