# Go's rand.New(rand.NewSource(seed)).Float64().
extends Reference

const SeedTable = preload("seed_table.gd")
const SIZE = 607
const MODULUS = 2147483647
const LOW_63_BITS = 9223372036854775807

var slots = []
var state: int
var tap = 0
var feed = 334


func _init(run_seed: int):
	state = (run_seed % MODULUS + MODULUS) % MODULUS
	if state == 0:
		state = 89482311
	for _i in 20:
		step()
	for entry in SeedTable.ENTRIES:
		slots.append((step() << 40) ^ (step() << 20) ^ step() ^ entry)


func step() -> int:
	state = state * 48271 % MODULUS
	return state


# A number from [0, 1).
func draw() -> float:
	tap = (tap + SIZE - 1) % SIZE
	feed = (feed + SIZE - 1) % SIZE
	slots[feed] += slots[tap]
	var value = (slots[feed] & LOW_63_BITS) / pow(2, 63)  # float() would go through float32.
	return value if value < 1 else draw()
