// The holcheck protocol: one request a line in, one answer a line out.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

#include "further.hpp"
#include "model.hpp"

using Numbers = std::vector<double>;

// Reads the rest of a line. It uses strtod, since `>>` stops at Infinity and NaN, which may mark a dropped message.
static Numbers read_samples(std::istream& fields) {
  Numbers samples;
  for (std::string word; fields >> word;) samples.push_back(std::strtod(word.c_str(), nullptr));
  return samples;
}

static std::string plain(const Numbers& values) {
  std::string text;
  for (double value : values) text += ' ' + further::as_json(value);
  return text;
}

// A model's own further_fields and further_results take the place of these.
template <class... Any> void further_fields(Any&&...) {}
template <class... Any> void further_results(Any&&...) {}

// Each statistic is followed by its samples as they stand after the call, which shows whether it changed them.
static std::string answer(std::istream& fields) {
  std::string name;
  fields >> name;
  if (name == "simulate") {
    Config c{};
    int streams = 0;
    fields >> c.seed >> c.loss_rate >> c.rtt >> c.jitter >> c.rto_factor >> c.count >> c.interval >> streams;
    if (!fields) return "error Config cannot hold one of the request's numbers";
    for (std::string word; fields >> word;) further_fields(c, further::Setter{word});
    return "ok" + plain(simulate(c, streams));
  }
  if (name == "percentile") {
    double p = 0;
    fields >> p;
    Numbers samples = read_samples(fields);
    const double value = percentile(samples, p);
    return "ok" + plain({value}) + plain(samples);
  }
  if (name == "mean") {
    Numbers samples = read_samples(fields);
    const double value = mean(samples);
    return "ok" + plain({value}) + plain(samples);
  }
  if (name == "summarize") {
    Numbers samples = read_samples(fields);
    const Summary summary = summarize(samples);
    std::string line = "ok" + plain({summary.p50, summary.p99, summary.max, summary.mean});
    further_results(summary, further::Writer{line});
    return line + plain(samples);
  }
  if (name == "fields") {
    Config c{};
    std::string line = "ok";
    further_fields(c, further::Writer{line});
    return line;
  }
#ifdef MODEL_HAS_DRAWS
  if (name == "random") {
    std::int64_t seed = 0;
    int count = 0;
    fields >> seed >> count;
    auto random = draws(seed);
    Numbers values(count);
    for (double& value : values) value = random.draw();
    return "ok" + plain(values);
  }
#endif
  return "unsupported";
}

// An exception refuses the request.
static std::string reply(const std::string& line) {
  std::istringstream fields(line);
  try {
    return answer(fields);
  } catch (const std::exception& error) {
    const std::string words = error.what();
    return "error " + words.substr(0, words.find_first_of("\r\n"));
  } catch (...) {
    return "error";
  }
}

int main() {
  std::ios::sync_with_stdio(false);
  for (std::string line; std::getline(std::cin, line);) {
    std::puts(reply(line).c_str());
    std::fflush(stdout);
  }
}
