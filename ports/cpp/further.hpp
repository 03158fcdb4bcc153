// The adapter's part for a simulator that has outgrown the book. Name your further members in model.hpp:
//
//   template <class Field> void further_fields(Config& config, Field field) {
//     field("maxAttempts", config.max_attempts);  // a number, a bool or an enum
//     field("mode", config.mode);                 // a std::string, which gets a list or an object as its JSON text
//   }
//   template <class Result> void further_results(const Summary& summary, Result result) {
//     result("p90", summary.p90);                 // any of those, or an optional, a vector or an array of them
//     result.json("byStream", "{\"a\":1}");       // JSON text
//   }
#pragma once
#include <cctype>
#include <cstdio>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

namespace further {

// maxBackoff, MaxBackoff and max_backoff are one name.
inline std::string fold(const std::string& name) {
  std::string folded;
  for (unsigned char c : name) if (c != '_') folded += static_cast<char>(std::tolower(c));
  return folded;
}

inline std::string escape_unit(unsigned unit) {
  char text[8];
  std::snprintf(text, sizeof text, "\\u%04x", unit & 0xffff);
  return text;
}

template <class T> constexpr bool is_optional = false;
template <class T> constexpr bool is_optional<std::optional<T>> = true;

// An item of a std::vector<bool> is an object that stands for a bit, and in libc++ so is an item of a const one.
template <class T> constexpr bool is_bit =
    std::is_same_v<T, std::vector<bool>::reference> || std::is_same_v<T, std::vector<bool>::const_reference>;

template <class T> std::string as_json(const T& value) {
  std::string text;
  if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T> || is_bit<T>) {
    char digits[32];
    std::snprintf(digits, sizeof digits, "%.17g", static_cast<double>(value));
    return digits;
  } else if constexpr (is_optional<T>) {
    return value ? as_json(*value) : "null";
  } else if constexpr (std::is_convertible_v<T, std::string>) {
    for (unsigned char c : std::string(value)) text += c <= ' ' || c == '"' || c == '\\' ? escape_unit(c) : std::string(1, c);
    return '"' + text + '"';
  } else {
    for (const auto& item : value) text += (text.empty() ? "" : ",") + as_json(item);
    return '[' + text + ']';
  }
}

// The text inside a JSON string, as UTF-8. holcheck writes all but printable ASCII as escapes.
inline std::string unquoted(const std::string& json) {
  const auto unit = [&](std::size_t at) { return std::stoul(json.substr(at, 4), nullptr, 16); };
  std::string text;
  for (std::size_t i = 1; i + 1 < json.size(); i++) {
    if (json[i] != '\\') {
      text += json[i];
    } else if (json[++i] != 'u') {
      const auto named = std::string("bfnrt").find(json[i]);
      text += named == std::string::npos ? json[i] : "\b\f\n\r\t"[named];
    } else {
      unsigned long code = unit(i + 1);
      i += 4;
      if (code >> 10 == 0x36) {  // The first half of a surrogate pair.
        code = 0x10000 + ((code & 0x3ff) << 10) + (unit(i + 3) & 0x3ff);
        i += 6;
      }
      const int more = (code > 0x7f) + (code > 0x7ff) + (code > 0xffff);
      text += static_cast<char>("\x00\xc0\xe0\xf0"[more] | code >> 6 * more);
      for (int k = more - 1; k >= 0; k--) text += static_cast<char>(0x80 | (code >> 6 * k & 0x3f));
    }
  }
  return text;
}

// Sets the member that a word such as maxAttempts=3 names.
struct Setter {
  const std::string& word;

  template <class T> void operator()(const std::string& name, T& member) const {
    const std::string text = word.substr(word.find('=') + 1);
    if (fold(word.substr(0, word.find('='))) != fold(name)) return;
    if constexpr (std::is_same_v<T, std::string>) {
      member = text[0] == '"' ? unquoted(text) : text;
    } else {
      std::conditional_t<std::is_floating_point_v<T>, double, long long> number;
      std::istringstream digits(text);
      const bool is_number = digits >> number && digits.eof();
      member = static_cast<T>(is_number ? number : 0);
      if (is_number && (std::is_floating_point_v<T> || static_cast<decltype(number)>(member) == number)) return;
      throw std::invalid_argument(name + " cannot hold " + text + "; give it a wider type, or make it a std::string");
    }
  }
};

// Turns JSON in UTF-8 into one word. It drops the spaces between values. In a string it escapes all but printable ASCII,
// since Unicode has many spaces.
inline std::string compact_json(const std::string& json) {
  std::string word;
  bool is_in_string = false, is_escaped = false;
  for (std::size_t i = 0; i < json.size();) {
    unsigned code = static_cast<unsigned char>(json[i++]);
    const int more = (code >= 0xc0) + (code >= 0xe0) + (code >= 0xf0);  // How many bytes follow the first.
    if (more > 0) code &= 0x3f >> more;
    for (int k = 0; k < more && i < json.size() && (json[i] & 0xc0) == 0x80; k++) code = code << 6 | (json[i++] & 0x3f);
    if (more > 0 && code < 0x80) code = 0xfffd;  // The text is not UTF-8.
    if (code == '"' && !is_escaped) is_in_string = !is_in_string;
    is_escaped = code == '\\' && !is_escaped;
    if (code > ' ' && code <= '~') {
      word += static_cast<char>(code);
    } else if (code > 0xffff) {  // A surrogate pair.
      word += escape_unit(0xd800 + ((code - 0x10000) >> 10)) + escape_unit(0xdc00 + (code & 0x3ff));
    } else if (is_in_string || code > ' ') {
      word += escape_unit(code);
    }
  }
  return word;
}

// Adds a word such as p90=4 to a line.
struct Writer {
  std::string& line;

  void json(const std::string& name, const std::string& text) const { line += ' ' + name + '=' + compact_json(text); }

  template <class T> void operator()(const std::string& name, const T& value) const { json(name, as_json(value)); }
};

}  // namespace further
