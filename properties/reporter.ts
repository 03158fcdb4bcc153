// The output of `npm run test:properties`. It names each invariant and law, and gives every other file one line.
import { DefaultReporter } from "vitest/node";

const LAW_FILES = ["properties/invariants.test.ts", "properties/laws.test.ts"];
const isLawFile = (module) => LAW_FILES.includes(module.relativeModuleId);

export default class LawsFirstReporter extends DefaultReporter {
  renderSucceed = true;

  printTestSuite(suite) {
    if (isLawFile(suite.module)) super.printTestSuite(suite);
  }

  printTestCase(moduleState, test) {
    if (isLawFile(test.module)) super.printTestCase(moduleState, test);
  }

  /** Prints the failures of the invariants and laws first, since their counterexamples are the smallest. */
  onTestRunEnd(modules, ...rest) {
    const lawModules = LAW_FILES.flatMap((file) => modules.filter((module) => module.relativeModuleId === file));
    super.onTestRunEnd([...lawModules, ...modules.filter((module) => !isLawFile(module))], ...rest);
  }
}
