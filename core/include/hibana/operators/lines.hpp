#pragma once

// Elements as lines of text.

#include <array>
#include <charconv>
#include <string>
#include <string_view>

#include "hibana/plan/node.hpp"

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

/// Turns each batch into one string of whole lines.
template <class T>
struct ToLines {
  static void operator()(Task& task, Sink sink) {
    std::string text;
    task.read(0, [&](const Batch& batch) {
      text.clear();
      for_each_in<T>(batch, [&](const T& value) {
        append_text(text, value);
        text += '\n';
      });
      sink({.data = &text, .size = 1, .owner = nullptr});
    });
  }
};

/// Writes a dataset of strings, end to end, as a folder of parts.
void save_text(const NodePointer& text, const std::string& folder);

}  // namespace hibana::detail
