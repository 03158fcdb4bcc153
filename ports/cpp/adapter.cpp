// The holcheck protocol: one request a line in, one answer a line out.
#include <cstdint>
#include <cstdio>
#include <iostream>
#include <iterator>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

#include "model.hpp"

using Numbers = std::vector<double>;

static Numbers rest(std::istream& fields) { return Numbers(std::istream_iterator<double>(fields), {}); }

// Each statistic is followed by its samples as they stand after the call, which shows whether it changed them.
static Numbers echoed(Numbers values, const Numbers& samples) {
  values.insert(values.end(), samples.begin(), samples.end());
  return values;
}

static std::optional<Numbers> answer(std::istream& fields) {
  std::string name;
  fields >> name;
  if (name == "simulate") {
    Config c{};
    int streams = 0;
    fields >> c.seed >> c.loss_rate >> c.rtt >> c.jitter >> c.rto_factor >> c.count >> c.interval >> streams;
    return simulate(c, streams);
  }
  if (name == "percentile") {
    double p = 0;
    fields >> p;
    Numbers samples = rest(fields);
    const double value = percentile(samples, p);
    return echoed({value}, samples);
  }
  if (name == "mean") {
    Numbers samples = rest(fields);
    const double value = mean(samples);
    return echoed({value}, samples);
  }
  if (name == "summarize") {
    Numbers samples = rest(fields);
    const Summary summary = summarize(samples);
    return echoed({summary.p50, summary.p99, summary.max, summary.mean}, samples);
  }
#ifdef MODEL_HAS_DRAWS
  if (name == "random") {
    std::int64_t seed = 0;
    int count = 0;
    fields >> seed >> count;
    auto random = draws(seed);
    Numbers values(count);
    for (double& value : values) value = random.draw();
    return values;
  }
#endif
  return std::nullopt;
}

int main() {
  std::ios::sync_with_stdio(false);
  for (std::string line; std::getline(std::cin, line);) {
    std::istringstream fields(line);
    const auto values = answer(fields);
    std::fputs(values ? "ok" : "unsupported", stdout);
    for (double value : values.value_or(Numbers{})) std::printf(" %.17g", value);
    std::putchar('\n');
    std::fflush(stdout);
  }
}
