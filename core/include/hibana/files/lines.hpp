#pragma once

// Elements as lines of text.

#include <array>
#include <charconv>
#include <string>
#include <string_view>

#include "hibana/files/parts.hpp"

namespace hibana::detail {

/// Text as it is, numbers in their shortest exact form, and a record's fields between tabs.
template <class T>
void append_text(std::string& line, const T& value) {
  if constexpr (std::is_convertible_v<const T&, std::string_view>) {
    line += std::string_view(value);
  } else if constexpr (requires { std::string_view(value.text()); }) {
    line += value.text();
  } else if constexpr (std::is_same_v<T, bool>) {
    line += value ? "true" : "false";
  } else if constexpr (std::is_same_v<T, char>) {
    line += value;
  } else if constexpr (std::is_arithmetic_v<T>) {
    std::array<char, 64> digits{};
    line.append(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr);
  } else if constexpr (Record<T>) {
    const char* separator = "";
    std::apply(
        [&](const auto&... field) {
          ((line += std::exchange(separator, "\t"), append_text(line, field)), ...);
        },
        fields_of(value));
  } else {
    static_assert(false, "This type has no text form. Map it to std::string before saving.");
  }
}

template <class T>
struct WriteLines {
  static void operator()(Task& task, ByteSink file) {
    std::string text;
    for_each_element<T>(task, 0, [&](const T& value) {
      append_text(text, value);
      text += '\n';
      if (text.size() < worth_writing) return;
      file(text);
      text.clear();
    });
    file(text);
  }
};

}  // namespace hibana::detail
