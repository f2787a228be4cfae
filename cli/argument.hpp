// How a command declares its arguments. Each is bound to a variable, whose type decides what is
// accepted and whose value beforehand is the default.
#pragma once

#include <charconv>
#include <cmath>
#include <concepts>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace hibana::cli {

struct Argument {
  std::string name;        // "GRAPH" for a positional, else "--from" or "-n,--count"
  std::string value_name;  // as in "--from VERTEX"; empty for a flag
  std::string help;
  std::function<void(const std::string&)> store;
  bool repeatable = false;
  bool required = false;
};

namespace detail {

[[noreturn]] void refuse(const std::string& name, const std::string& value,
                         const std::string& wanted);

template <class T>
constexpr bool is_list = false;
template <class T>
constexpr bool is_list<std::vector<T>> = true;

inline void parse(const std::string& /*name*/, const std::string& text, std::string& target) {
  target = text;
}

/// Integers are counts, sizes and seeds, so none may be negative.
template <class T>
  requires std::is_arithmetic_v<T>
void parse(const std::string& name, const std::string& text, T& target) {
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, target);
  const bool valid = error == std::errc{} && stop == end;
  if constexpr (std::floating_point<T>) {
    if (!valid || !std::isfinite(target)) refuse(name, text, "a number");
  } else if (!valid || text.starts_with('-')) {
    refuse(name, text, "a whole number from 0 to " + std::to_string(std::numeric_limits<T>::max()));
  }
}

template <class T>
void parse(const std::string& name, const std::string& text, std::optional<T>& target) {
  parse(name, text, target.emplace());
}

template <class T>
void parse(const std::string& name, const std::string& text, std::vector<T>& target) {
  parse(name, text, target.emplace_back());
}

}  // namespace detail

/// A flag with a value. `T` is a string or a number, an optional one, or a vector of them for a
/// flag that may be repeated.
template <class T>
Argument option(const std::string& name, std::string value_name, T& target, std::string help) {
  return {.name = name,
          .value_name = std::move(value_name),
          .help = std::move(help),
          .store = [name, &target](const std::string& text) { detail::parse(name, text, target); },
          .repeatable = detail::is_list<T>};
}

/// A flag, or a positional, whose value is one of a few words:
/// `choice("--values", values, {{"ratings", Values::ratings}, {"counts", Values::counts}}, "...")`
template <class T>
Argument choice(const std::string& name, T& target,
                std::type_identity_t<std::vector<std::pair<const char*, T>>> choices,
                std::string help) {
  std::string words;
  for (const auto& [word, value] : choices) (words += words.empty() ? "" : "|") += word;
  auto store = [name, words, choices, &target](const std::string& text) {
    for (const auto& [word, value] : choices) {
      if (text != word) continue;
      target = value;
      return;
    }
    detail::refuse(name, text, "one of " + words);
  };
  return {.name = name, .value_name = words, .help = std::move(help), .store = std::move(store)};
}

/// A flag with no value.
Argument flag(std::string name, bool& target, std::string help);

/// The same argument, which must now be given.
Argument required(Argument argument);

/// A word that must be given, known by its position.
Argument positional(const std::string& name, std::string& target, std::string help);

}  // namespace hibana::cli
