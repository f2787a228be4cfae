#pragma once

// Reading a text format line by line, with a place for every message.

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "hibana/io/decimal.hpp"
#include "hibana/io/text_source.hpp"

namespace hibana::graph {

/// Why `text` is no number within the limit, or is negative though it may not be.
[[nodiscard]] std::optional<std::string> number_fault(std::string_view text, std::string_view role,
                                                      bool may_be_negative);

/// A place in a file. Each call throws an `InputError` that starts with it if the text is wrong.
struct Place {
  std::string_view file;
  /// From 1, or 0 for the file as a whole.
  std::uint64_t line = 0;
  /// For a format without lines: the name of a list, in which `line` is an index from 0.
  std::string_view list = {};

  [[nodiscard]] std::string str() const;
  [[noreturn]] void fail(const std::string& cause) const;

  [[nodiscard]] Decimal number(std::string_view text, std::string_view role) const;
  /// A number from 0 up.
  [[nodiscard]] double amount(std::string_view text, std::string_view role) const;
  /// A whole number from 0 up.
  [[nodiscard]] std::uint64_t count(std::string_view text, std::string_view role) const;
  /// The position of a vertex among `vertices` that are numbered from `first`.
  [[nodiscard]] std::uint32_t vertex(std::string_view text, std::uint64_t first,
                                     std::uint64_t vertices) const;
  /// For an id or a label, which every link at the vertex may copy.
  void require_short(std::string_view name) const;
  /// For a count of `things` that was declared here.
  void expect(std::uint64_t declared, std::uint64_t found, std::string_view things) const;
};

using Words = std::span<const std::string_view>;

struct Line : Place {
  std::string_view text;
  Words words;

  /// Whether it is blank, or a comment that starts with `mark`.
  [[nodiscard]] bool is_idle(char mark) const { return words.empty() || words[0][0] == mark; }
  /// Fails unless it has from `least` to `most` words, as in `shape`.
  void require_words(std::size_t least, std::size_t most, std::string_view shape) const;
};

/// Shows `visit` the lines of the first file. Words are parted by blanks and by the characters of
/// `separators`; each character of `marks` is a word by itself.
void for_each_line(const TextSource& text, const std::function<void(const Line&)>& visit,
                   std::string_view separators = "", std::string_view marks = "");

/// Letters in lower case and digits, so that `Free Flow-Time` is `freeflowtime`.
[[nodiscard]] std::string name_key(std::string_view name);

}  // namespace hibana::graph
