"""Head-of-line blocking: messages over a lossy link, on one ordered stream or many."""

import math

from go_random import go_random


def draws(seed):
    """Every draw of simulate comes from here. The adapter shows them to holcheck."""
    return go_random(seed)


def simulate(seed, loss_rate, rtt, jitter, rto_factor, count, interval, streams):
    generator = draws(seed)
    timeout = (rto_factor if rto_factor > 0 else 2) * rtt
    last_delivery = {}
    delays = []
    for i in range(count):
        sent = attempt = i * interval
        while next(generator) < loss_rate:
            attempt += timeout
        arrival = attempt + rtt / 2
        if jitter > 0:
            arrival += next(generator) * jitter
        stream = i % max(streams, 1)
        delivery = max(arrival, last_delivery.get(stream, -math.inf))
        last_delivery[stream] = delivery
        delays.append(delivery - sent)
    return delays


def percentile(samples, p):
    if not samples:
        return 0.0
    rank = math.ceil(p / 100 * len(samples))
    return sorted(samples)[min(max(rank, 1), len(samples)) - 1]


def mean(samples):
    total = 0.0
    for x in samples:  # From Python 3.12, sum() rounds otherwise than Go.
        total += x
    return total / len(samples) if samples else 0.0


def summarize(samples):
    """P50, P99, the maximum and the mean."""
    return [percentile(samples, p) for p in (50, 99, 100)] + [mean(samples)]
