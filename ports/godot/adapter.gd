# The holcheck protocol in rounds, for Godot 3: a file of requests in, a file of answers out. Check it with --batch.
extends SceneTree

const Model = preload("model.gd")
const Numbers = preload("numbers.gd")

var model = Model.new()


# Each statistic is followed by its samples as they stand after the call, which shows whether it changed them.
func answer(fields: PoolStringArray):
	var x = []
	for i in range(1, fields.size()):
		x.append(Numbers.read(fields[i]) if i > 1 or not fields[0] in ["simulate", "random"] else 0)  # A seed is no float.
	match fields[0]:
		"simulate":
			return model.simulate(int(fields[1]), x[1], x[2], x[3], x[4], int(x[5]), x[6], int(x[7]))
		"percentile":
			var p = x.pop_front()
			return [model.percentile(x, p)] + x
		"mean":
			return [model.mean(x)] + x
		"summarize":
			return model.summarize(x) + x
		"random":
			var random = model.draws(int(fields[1]))
			var values = []
			for _i in int(x[1]):
				values.append(random.draw())
			return values


# A script error ends just the function that it is in, which then gives null. Godot prints the error on stderr.
func line_for(fields: PoolStringArray) -> String:
	if not model.has_method("draws" if fields[0] == "random" else fields[0]):
		return "unsupported"
	var values = answer(fields)
	if values == null or null in values:
		return "error"
	var words = PoolStringArray(["ok"])
	for value in values:
		words.append(Numbers.write(value))
	return words.join(" ")


func _init():
	var requests = File.new()
	var answers = File.new()
	requests.open(OS.get_environment("HOLCHECK_REQUESTS"), File.READ)
	answers.open(OS.get_environment("HOLCHECK_ANSWERS"), File.WRITE)
	while requests.get_position() < requests.get_len():
		answers.store_line(line_for(requests.get_line().split(" ")))
	answers.close()
	quit()
