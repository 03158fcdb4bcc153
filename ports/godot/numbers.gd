# Numbers to and from text, with every bit. Godot 3 can do neither: float() goes through float32, parse_json() counts
# leading zeros among its 18 digits, and printing stops at 16 decimals. So this works with pairs of floats, high + low.
extends Reference

# The samples that may mark a dropped message.
const NOT_FINITE = {"Infinity": INF, "-Infinity": -INF, "NaN": NAN}


# The part of a * b that rounding drops, by Dekker's method of cutting each factor in halves.
static func product_error(a: float, b: float) -> float:
	var a_high = a * 134217729 - (a * 134217729 - a)
	var b_high = b * 134217729 - (b * 134217729 - b)
	return a_high * b_high - a * b + a_high * (b - b_high) + (a - a_high) * b_high + (a - a_high) * (b - b_high)


# (high + low) * 10^power, as a pair. The powers of ten up to 10^22 are exact.
static func scaled(high: float, low: float, power: int) -> Array:
	while power != 0:
		var step = int(clamp(power, -22, 22))
		var factor = pow(10, abs(step))
		var next = high * factor if step > 0 else high / factor
		if step > 0:
			low = low * factor + product_error(high, factor)
		else:
			low = (high - next * factor - product_error(next, factor) + low) / factor
		high = next
		power -= step
	return [high, low]


# What to divide a number by while it is scaled, since product_error overflows near the largest float. Dividing by a
# power of two is exact.
static func choose_headroom(power_of_ten: int) -> float:
	return pow(2, 64) if power_of_ten > 0 else 1.0


static func read(text: String) -> float:
	if text in NOT_FINITE:
		return NOT_FINITE[text]
	if text.length() <= 15 and not "e" in text:
		return parse_json(text)
	var parts = text.split("e")
	var digits = parts[0].replace(".", "")
	var power = int(parts[1]) if parts.size() > 1 else 0
	if "." in text:
		power -= digits.length() - text.find(".")
	while digits.length() > 18 and digits.ends_with("0"):
		digits = digits.left(digits.length() - 1)
		power += 1
	var whole = int(digits)
	var headroom = choose_headroom(power)
	var pair = scaled(whole / headroom, (whole - int(whole * 1.0)) / headroom, power)
	return (pair[0] + pair[1]) * headroom


# 17 or 18 digits as a whole number, and then a power of ten.
static func write(x: float) -> String:
	if x == 0 or is_nan(x) or is_inf(x):
		return str(x)
	var power = int(floor(log(abs(x)) / log(10))) - 17
	var headroom = choose_headroom(power)
	var pair = scaled(x / headroom, 0, -power)
	return str(int(pair[0] * headroom) + int(pair[1] * headroom)) + "e" + str(power)
