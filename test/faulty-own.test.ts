import { checkQuickly, testFaultyPorts } from "./zoo/judge.ts";

testFaultyPorts("its own generator", checkQuickly);
