"""Go's rand.New(rand.NewSource(seed)).Float64()."""

from seed_table import SEED_TABLE

SLOTS = 607
MODULUS = 2**31 - 1
LOW_63_BITS = 2**63 - 1  # A draw never looks at the top bit.


def go_random(seed):
    """Yields draws from [0, 1)."""
    x = seed % MODULUS or 89482311
    x = x * pow(48271, 20, MODULUS) % MODULUS
    slots = []
    for entry in SEED_TABLE:
        a = x * 48271 % MODULUS
        b = a * 48271 % MODULUS
        x = b * 48271 % MODULUS
        slots.append((a << 40 ^ b << 20 ^ x ^ entry) & LOW_63_BITS)

    tap, feed = 0, 334
    while True:
        tap = (tap - 1) % SLOTS
        feed = (feed - 1) % SLOTS
        slots[feed] = (slots[feed] + slots[tap]) & LOW_63_BITS
        draw = slots[feed] / 2.0**63
        if draw < 1:
            yield draw
