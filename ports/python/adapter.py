"""The holcheck protocol: one request a line in, one answer a line out."""

import sys
from itertools import islice

from go_random import go_random
from model import mean, percentile, simulate, summarize


def answer(name, fields):
    if name == "simulate":
        kinds = (int, float, float, float, float, int, float, int)
        return simulate(*(kind(field) for kind, field in zip(kinds, fields)))
    if name == "percentile":
        p, *samples = map(float, fields)
        return [percentile(samples, p), *samples]
    if name == "mean":
        return [mean([float(field) for field in fields])]
    if name == "summarize":
        return summarize([float(field) for field in fields])
    if name == "random":  # Give the draws that your simulate uses, or remove this case.
        return islice(go_random(int(fields[0])), int(fields[1]))
    return None


for line in sys.stdin:
    name, *fields = line.split() or [""]
    values = answer(name, fields)
    print("unsupported" if values is None else " ".join(["ok", *map(str, values)]), flush=True)
