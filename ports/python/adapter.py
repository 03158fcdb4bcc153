"""The holcheck protocol: one request a line in, one answer a line out.

Each statistic is followed by its samples as they stand after the call, which shows whether it changed them.
"""

import sys
from itertools import islice

import model


def answer(name, fields):
    if name == "simulate":
        kinds = (int, float, float, float, float, int, float, int)
        return model.simulate(*(kind(field) for kind, field in zip(kinds, fields)))
    if name == "percentile":
        p, *samples = map(float, fields)
        return [model.percentile(samples, p), *samples]
    if name == "mean":
        samples = list(map(float, fields))
        return [model.mean(samples), *samples]
    if name == "summarize":
        samples = list(map(float, fields))
        return [*model.summarize(samples), *samples]
    if name == "random" and hasattr(model, "draws"):
        return islice(model.draws(int(fields[0])), int(fields[1]))
    return None


for line in sys.stdin:
    name, *fields = line.split() or [""]
    values = answer(name, fields)
    print("unsupported" if values is None else " ".join(["ok", *map(str, values)]), flush=True)
