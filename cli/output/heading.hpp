#pragma once

#include <cstdint>
#include <string>
#include <utility>

namespace hibana::cli {

/// What a column holds, for the formats that must know before the first row.
enum class Content : std::uint8_t { text, counts, numbers };

/// A column of a result, as in `{"vertex", numbers("cost"), counts("hops")}`.
struct Heading {
  // NOLINTNEXTLINE(google-explicit-constructor)
  Heading(const char* title) : name(title) {}
  Heading(std::string title, Content kind) : name(std::move(title)), content(kind) {}

  std::string name;
  Content content = Content::text;
};

inline Heading counts(std::string name) { return {std::move(name), Content::counts}; }
inline Heading numbers(std::string name) { return {std::move(name), Content::numbers}; }

}  // namespace hibana::cli
