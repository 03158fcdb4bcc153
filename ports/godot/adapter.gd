# The holcheck protocol in rounds, for Godot 3: a file of requests in, a file of answers out. Check it with --batch.
extends SceneTree

const Model = preload("model.gd")
const Numbers = preload("numbers.gd")

var model = Model.new()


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
			return [model.mean(x)]
		"summarize":
			return model.summarize(x)
		"random":
			if model.has_method("draws"):
				var random = model.draws(int(fields[1]))
				var values = []
				for _i in int(x[1]):
					values.append(random.draw())
				return values


func _init():
	var requests = File.new()
	var answers = File.new()
	requests.open(OS.get_environment("HOLCHECK_REQUESTS"), File.READ)
	answers.open(OS.get_environment("HOLCHECK_ANSWERS"), File.WRITE)
	while requests.get_position() < requests.get_len():
		var values = answer(requests.get_line().split(" "))
		var words = PoolStringArray(["unsupported" if values == null else "ok"])
		for value in values if values else []:
			words.append(Numbers.write(value))
		answers.store_line(words.join(" "))
	answers.close()
	quit()
