// Puts a witness into words, with the table of its run.
import { formatRequest, type SimulateRequest } from "../../port/request.ts";
import type { Cause } from "../causes/cause.ts";
import { deciding, unlessTrouble } from "../judge/failure.ts";
import { predict } from "../judge/predict.ts";
import type { Prediction } from "../judge/prediction.ts";
import type { Finding } from "../report.ts";
import { descriptionsOf, valueSentence } from "./describe.ts";
import { messageRows, toFinding } from "./finding.ts";
import { comparisonWith, type Model, referenceModel, standardOf } from "./model.ts";
import { prove } from "./name.ts";
import type { Boundary } from "./nearest.ts";
import type { Retester } from "./retester.ts";
import type { Witness } from "./witness.ts";

export interface Examined {
  readonly finding: Finding;
  readonly witness: Witness;
  /** Set where the cause has joined the model. */
  readonly model?: Model;
}

/** The prediction behind a failing run, and what it rests on beside the reference. */
async function predictionFor(
  retester: Retester,
  { failure }: Witness,
  model: Model,
): Promise<{ prediction?: Prediction; basis: string[] }> {
  const run = deciding(failure);
  const { source, index = 0, expected } = failure;
  if (run.name === "random" || !expected) return { basis: [] };
  const basis = { go: [], offered: ["the port's own draws"], inferred: ["the port's own losses and jitter"] }[
    source ?? "go"
  ];
  const builtIn = [`the model with ${[...new Set(model.causes.map(({ id }) => id))].join(" and ")} built in`];
  if (run.name !== "simulate") {
    const plain = await comparisonWith(model.reference)(retester.recall, run);
    return { basis: model.causes.length === 0 || plain?.expected?.[index] === expected[index] ? [] : builtIn };
  }
  for (const [i, one] of source ? [referenceModel(model.reference), model].entries() : []) {
    const prediction = await unlessTrouble(predict(retester.recall, run, source ?? "go", standardOf(one)));
    const isSame = prediction && Math.abs(prediction.delays[index] - expected[index]) <= prediction.bound(index);
    if (isSame) return { prediction, basis: i === 0 ? basis : [...builtIn, ...basis] };
  }
  return { basis };
}

export async function worded(
  retester: Retester,
  witness: Witness,
  model: Model,
  { cause, boundary, notes = [] }: { cause?: Cause; boundary?: Boundary; notes?: string[] },
): Promise<Examined> {
  const { failure, part, isByLaw } = witness;
  const { prediction, basis } = await predictionFor(retester, witness, model);
  const isDescribable = !cause && !failure.cause && part && !isByLaw && failure.verdict === "wrong";
  const described = isDescribable && (await prove(descriptionsOf(witness, prediction), [witness], model, retester));
  const sentence = cause?.message ?? (described ? described.guess.id : valueSentence(witness, prediction));
  // With no answer to show, only words can say what the port did instead.
  const instead = cause && failure.trouble ? [failure.message] : [];
  const finding = toFinding(witness, {
    cause: cause?.id ?? failure.cause ?? null,
    message: [sentence, ...instead, ...(boundary ? [boundary.sentence] : []), ...notes].join(" "),
    messages: prediction ? messageRows(deciding(failure) as SimulateRequest, failure, prediction) : [],
    nearest: boundary ? formatRequest(boundary.nearest) : null,
    ...(basis.length > 0 ? { basis: basis.join(", on ") } : {}),
  });
  return { finding, witness };
}
