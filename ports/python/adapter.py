"""The holcheck protocol: one request a line in, one answer a line out.

Each statistic is followed by its samples as they stand after the call, which shows whether it changed them.
"""

import sys
from inspect import signature
from itertools import islice

import model


def fold(name):
    return name.lower().replace("_", "")


def number(text):
    return int(text) if text.lstrip("-").isdigit() else float(text)


def further(words):
    """Words such as maxBackoff=4, as arguments for a parameter such as max_backoff."""
    parameters = {fold(name): name for name in signature(model.simulate).parameters} if words else {}
    pairs = (word.split("=") for word in words)
    return {parameters.get(fold(name), name): number(text) for name, text in pairs}


def named(numbers):
    return [f"{name}={float(value)}" for name, value in numbers.items()]


def answer(name, fields):
    if name == "simulate":
        kinds = (int, float, float, float, float, int, float, int)
        return model.simulate(*(kind(field) for kind, field in zip(kinds, fields)), **further(fields[8:]))
    if name == "percentile":
        p, *samples = map(float, fields)
        return [model.percentile(samples, p), *samples]
    if name == "mean":
        samples = list(map(float, fields))
        return [model.mean(samples), *samples]
    if name == "summarize":
        samples = list(map(float, fields))
        p50, p99, most, mean, *others = model.summarize(samples)  # A dict of further numbers may follow the four.
        return [p50, p99, most, mean, *named(dict(*others)), *samples]
    if name == "fields":
        parameters = list(signature(model.simulate).parameters.values())[8:]
        return named({one.name: one.default for one in parameters if isinstance(one.default, (int, float))})
    if name == "random" and hasattr(model, "draws"):
        return islice(model.draws(int(fields[0])), int(fields[1]))
    return None


for line in sys.stdin:
    name, *fields = line.split() or [""]
    values = answer(name, fields)
    print("unsupported" if values is None else " ".join(["ok", *map(str, values)]), flush=True)
