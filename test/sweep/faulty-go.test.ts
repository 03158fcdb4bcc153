import { testFaultyPorts } from "../zoo/judge.ts";

testFaultyPorts("Go's generator");
