//! Go's rand.New(rand.NewSource(seed)).Float64().
use crate::seed_table::SEED_TABLE;

const SLOTS: usize = 607;
const MODULUS: i64 = (1 << 31) - 1;

pub struct GoRandom {
    slots: [i64; SLOTS],
    tap: usize,
    feed: usize,
}

impl GoRandom {
    pub fn new(seed: i64) -> Self {
        let mut x = match seed.rem_euclid(MODULUS) {
            0 => 89482311,
            rest => rest,
        };
        let mut step = || {
            x = x * 48271 % MODULUS;
            x
        };
        for _ in 0..20 {
            step();
        }
        let slots = SEED_TABLE.map(|entry| (step() << 40) ^ (step() << 20) ^ step() ^ entry);
        Self { slots, tap: 0, feed: 334 }
    }

    /// Go's Int63. docs/porting.md builds Intn and the other draws on it.
    pub fn int63(&mut self) -> i64 {
        self.tap = (self.tap + SLOTS - 1) % SLOTS;
        self.feed = (self.feed + SLOTS - 1) % SLOTS;
        self.slots[self.feed] = self.slots[self.feed].wrapping_add(self.slots[self.tap]);
        self.slots[self.feed] & i64::MAX
    }

    /// A number from [0, 1).
    pub fn draw(&mut self) -> f64 {
        loop {
            let value = self.int63() as f64 / (1u64 << 63) as f64;
            if value < 1.0 {
                return value;
            }
        }
    }
}
