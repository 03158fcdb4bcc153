// Go's rand.New(rand.NewSource(seed)).Float64().
#pragma once
#include <array>
#include <cstdint>

#include "seed_table.hpp"

class GoRandom {
 public:
  explicit GoRandom(std::int64_t seed) {
    constexpr std::int64_t modulus = 2147483647;
    std::uint64_t x = (seed % modulus + modulus) % modulus;
    if (x == 0) x = 89482311;
    auto step = [&x] { return x = x * 48271 % modulus; };
    for (int i = 0; i < 20; i++) step();
    for (int i = 0; i < size; i++) {
      // One call a statement: C++ leaves the order of operands open.
      slots[i] = step() << 40;
      slots[i] ^= step() << 20;
      slots[i] ^= step() ^ static_cast<std::uint64_t>(seed_table[i]);
    }
  }

  // Go's Int63. docs/porting.md builds Intn and the other draws on it.
  std::int64_t int63() {
    tap = (tap + size - 1) % size;
    feed = (feed + size - 1) % size;
    slots[feed] += slots[tap];
    return slots[feed] & INT64_MAX;
  }

  // A number from [0, 1).
  double draw() {
    double value = static_cast<double>(int63()) / 0x1p63;
    return value < 1 ? value : draw();
  }

 private:
  static constexpr int size = 607;
  std::array<std::uint64_t, size> slots;
  int tap = 0;
  int feed = 334;
};
