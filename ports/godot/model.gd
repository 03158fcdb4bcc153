# Head-of-line blocking: messages over a lossy link, on one ordered stream or many.
extends Reference

const GoRandom = preload("go_random.gd")


# Every draw of simulate comes from here. The adapter shows them to holcheck.
func draws(run_seed: int):
	return GoRandom.new(run_seed)


func simulate(run_seed: int, loss_rate: float, rtt: float, jitter: float, rto_factor: float, count: int, interval: float, streams: int) -> Array:
	var random = draws(run_seed)
	var timeout = (rto_factor if rto_factor > 0 else 2.0) * rtt
	var last_delivery = {}
	var delays = []  # A PoolRealArray would hold float32.
	for i in count:
		var sent = i * interval
		var attempt = sent
		while random.draw() < loss_rate:
			attempt += timeout
		var arrival = attempt + rtt / 2
		if jitter > 0:
			arrival += random.draw() * jitter
		var stream = i % streams if streams > 1 else 0
		var delivery = last_delivery.get(stream, -INF)
		if arrival > delivery:  # In Godot 3, max() goes through float32.
			delivery = arrival
		last_delivery[stream] = delivery
		delays.append(delivery - sent)
	return delays


func percentile(samples: Array, p: float) -> float:
	if samples.empty():
		return 0.0
	var sorted = samples.duplicate()
	sorted.sort()
	var rank = int(ceil(p / 100 * sorted.size()))
	return sorted[int(clamp(rank, 1, sorted.size())) - 1]


func mean(samples: Array) -> float:
	var sum = 0.0
	for x in samples:
		sum += x
	return sum / samples.size() if samples else 0.0


# P50, P99, the maximum and the mean.
func summarize(samples: Array) -> Array:
	return [percentile(samples, 50), percentile(samples, 99), percentile(samples, 100), mean(samples)]
