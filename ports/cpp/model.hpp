// Head-of-line blocking: messages over a lossy link, on one ordered stream or many.
// Build with -ffp-contract=off, or the compiler may fuse a multiplication into an addition.
#pragma once
#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "go_random.hpp"

struct Config {
  std::int64_t seed;
  double loss_rate, rtt, jitter, rto_factor;
  int count;
  double interval;
};

struct Summary {
  double p50, p99, max, mean;
};

// Every draw of simulate comes from here. With this macro defined, the adapter shows them to holcheck.
#define MODEL_HAS_DRAWS
inline GoRandom draws(std::int64_t seed) { return GoRandom(seed); }

inline std::vector<double> simulate(const Config& config, int streams) {
  auto random = draws(config.seed);
  const double timeout = (config.rto_factor > 0 ? config.rto_factor : 2) * config.rtt;
  std::vector<double> last_delivery(std::max(streams, 1), -INFINITY);
  std::vector<double> delays;
  for (int i = 0; i < config.count; i++) {
    const double sent = i * config.interval;
    double attempt = sent;
    while (random.draw() < config.loss_rate) attempt += timeout;
    double arrival = attempt + config.rtt / 2;
    if (config.jitter > 0) arrival += random.draw() * config.jitter;
    double& delivery = last_delivery[i % last_delivery.size()];
    delivery = std::max(arrival, delivery);
    delays.push_back(delivery - sent);
  }
  return delays;
}

inline double percentile(std::vector<double> samples, double p) {
  if (samples.empty()) return 0;
  const double count = samples.size();
  const auto rank = static_cast<std::size_t>(std::clamp(std::ceil(p / 100 * count), 1.0, count));
  std::nth_element(samples.begin(), samples.begin() + rank - 1, samples.end());
  return samples[rank - 1];
}

inline double mean(const std::vector<double>& samples) {
  return samples.empty() ? 0 : std::accumulate(samples.begin(), samples.end(), 0.0) / samples.size();
}

inline Summary summarize(const std::vector<double>& samples) {
  return {percentile(samples, 50), percentile(samples, 99), percentile(samples, 100), mean(samples)};
}
