"""The holcheck protocol: one request a line in, one answer a line out.

Each statistic is followed by its samples as they stand after the call, which shows whether it changed them.
"""

import json
import sys
import traceback
from dataclasses import asdict, is_dataclass
from enum import Enum
from inspect import signature
from itertools import islice

import model


def fold(name):
    return name.lower().replace("_", "")


def further_parameters():
    """The parameters of simulate that follow the book's eight."""
    return list(signature(model.simulate).parameters.values())[8:]


def further(words):
    """Words such as maxBackoff=4, as arguments for a parameter such as max_backoff. Each value is JSON."""
    parameters = further_parameters() if words else []
    names = {fold(one.name): one.name for one in parameters}
    takes_any = any(one.kind is one.VAR_KEYWORD for one in parameters)
    pairs = (word.split("=", 1) for word in words)
    return {names.get(fold(name), name): json.loads(text) for name, text in pairs if takes_any or fold(name) in names}


def named(name, value):
    """A value as JSON with no spaces. A boolean is 0 or 1."""
    text = json.dumps(int(value) if isinstance(value, bool) else value, separators=(",", ":"), default=plain)
    return name + "=" + text.replace(" ", "\\u0020")


def plain(value):
    """For what the json module does not know, such as a NumPy array, a Decimal, an Enum or a dataclass."""
    if isinstance(value, type):
        return None
    if hasattr(value, "tolist"):
        return value.tolist()
    if hasattr(value, "__float__"):
        return float(value)
    if isinstance(value, Enum):
        return value.value
    return asdict(value) if is_dataclass(value) else None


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
        p50, p99, most, mean, *others = model.summarize(samples)  # A dict of further results may follow the four.
        return [p50, p99, most, mean, *(named(*one) for one in dict(*others).items()), *samples]
    if name == "fields":
        own = (one for one in further_parameters() if one.kind not in (one.VAR_POSITIONAL, one.VAR_KEYWORD))
        return [named(one.name, one.default) for one in own if not one.name.startswith("_")]
    if name == "random" and hasattr(model, "draws"):
        return islice(model.draws(int(fields[0])), int(fields[1]))
    return None


def reply(line):
    """An exception refuses the request."""
    name, *fields = line.split() or [""]
    try:
        values = answer(name, fields)
        return "unsupported" if values is None else " ".join(["ok", *map(str, values)])
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        return " ".join(f"error {error!a} at {place.filename!a}, line {place.lineno}".split())


for line in sys.stdin:
    print(reply(line), flush=True)
