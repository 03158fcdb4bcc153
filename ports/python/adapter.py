"""The holcheck protocol: one request a line in, one answer a line out."""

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
        return [model.mean([float(field) for field in fields])]
    if name == "summarize":
        return model.summarize([float(field) for field in fields])
    if name == "random" and hasattr(model, "draws"):
        return islice(model.draws(int(fields[0])), int(fields[1]))
    return None


for line in sys.stdin:
    name, *fields = line.split() or [""]
    values = answer(name, fields)
    print("unsupported" if values is None else " ".join(["ok", *map(str, values)]), flush=True)
