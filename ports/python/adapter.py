"""The holcheck protocol: one request a line in, one answer a line out.

Each statistic is followed by its samples as they stand after the call, which shows whether it changed them.
"""

import json
import sys
import traceback
from collections.abc import Mapping, Sequence
from datetime import timedelta
from enum import Enum
from inspect import ismemberdescriptor, signature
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


def list_attributes(value):
    """The public attributes of a dataclass or a plain object, by name."""
    names = list(getattr(value, "__dict__", ()))
    for kind in type(value).__mro__:
        names += [name for name, member in vars(kind).items() if ismemberdescriptor(member)]  # Those of __slots__.
    attributes = {name: getattr(value, name) for name in names if not name.startswith("_")}
    is_built_in = type(value).__module__ == "builtins"
    if not attributes or is_built_in or callable(value):
        raise TypeError(f"it holds a {type(value).__name__}")
    return attributes


def convert_key(key):
    """A dict's key as Go has it, where a whole float has no point."""
    key = convert_value(key)
    return int(key) if isinstance(key, float) and key.is_integer() else key


def convert_value(value):
    """Gives a value as Go writes its counterpart, in the types that the json module knows."""
    if isinstance(value, Enum):
        return convert_value(value.value)
    if isinstance(value, bool):
        return int(value)
    if value is None or isinstance(value, (int, float, str)):
        return value
    if isinstance(value, timedelta):
        return value // timedelta(microseconds=1) * 1000  # A time.Duration counts nanoseconds.
    if hasattr(value, "_asdict"):  # A named tuple.
        return convert_value(value._asdict())
    if hasattr(value, "tolist"):  # A NumPy array or number.
        return convert_value(value.tolist())
    if isinstance(value, Mapping):
        return {convert_key(key): convert_value(item) for key, item in value.items()}
    if isinstance(value, Sequence):
        return [convert_value(item) for item in value]
    if hasattr(value, "__float__"):  # A Decimal or a Fraction.
        return float(value)
    return convert_value(list_attributes(value))


def write_json(value):
    """JSON as one word. The json module escapes every space but the plain one."""
    return json.dumps(convert_value(value), separators=(",", ":")).replace(" ", "\\u0020")


def write_result(name, value):
    try:
        return f"{name}={write_json(value)}"
    except (TypeError, RecursionError) as error:
        raise TypeError(f"The result {name} cannot be written ({error}); use lists, dicts and dataclasses.") from None


def write_field(parameter):
    """A default that is missing, or that JSON cannot hold, is listed as null."""
    try:
        return f"{parameter.name}={write_json(parameter.default)}"
    except Exception:
        return f"{parameter.name}=null"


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
        return [p50, p99, most, mean, *(write_result(*one) for one in dict(*others).items()), *samples]
    if name == "fields":
        own = (one for one in further_parameters() if one.kind not in (one.VAR_POSITIONAL, one.VAR_KEYWORD))
        return [write_field(one) for one in own if not one.name.startswith("_")]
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
