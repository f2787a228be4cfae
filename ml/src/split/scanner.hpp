#pragma once

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <span>
#include <string_view>

#include "hibana/ascii.hpp"

namespace hibana::ml::detail {

/// Takes numbers, words and marks from the front of some text, and remembers if a number was not
/// there. Words are given in lower case, and match in any.
struct Scanner {
  std::string_view text;
  bool good = true;

  [[nodiscard]] std::size_t run_of(char least, char most) const {
    const auto is_within = [=](char c) { return lower_case(c) >= least && lower_case(c) <= most; };
    return static_cast<std::size_t>(std::ranges::find_if_not(text, is_within) - text.begin());
  }
  [[nodiscard]] std::size_t digits() const { return run_of('0', '9'); }
  [[nodiscard]] std::size_t letters() const { return run_of('a', 'z'); }

  std::string_view take(std::size_t most) {
    const std::string_view front = text.substr(0, most);
    text.remove_prefix(front.size());
    return front;
  }

  bool takes(std::string_view marks) {
    if (text.empty() || !std::ranges::contains(marks, text[0])) return false;
    text.remove_prefix(1);
    return true;
  }

  void skip(std::string_view marks) {
    while (takes(marks)) {
    }
  }

  bool takes_word(std::string_view word) {
    const bool found = std::ranges::equal(text.substr(0, word.size()), word, {}, lower_case);
    if (found) text.remove_prefix(word.size());
    return found;
  }

  /// Only if no further letter follows.
  bool takes_whole(std::string_view word) { return letters() == word.size() && takes_word(word); }

  /// The position, from 1, of the name that comes next, whole or cut to three letters or more.
  unsigned name(std::span<const std::string_view> names) {
    const std::size_t length = letters();
    for (unsigned index = 0; length >= 3 && index < names.size(); ++index) {
      if (takes_whole(names[index].substr(0, length))) return index + 1;
    }
    return 0;
  }

  unsigned number(std::size_t fewest_digits, std::size_t most_digits, unsigned most) {
    const std::string_view written = take(std::min(digits(), most_digits));
    unsigned value = 0;
    std::from_chars(written.begin(), written.end(), value);
    good &= written.size() >= fewest_digits && value <= most;
    return value;
  }
};

}  // namespace hibana::ml::detail
