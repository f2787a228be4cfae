#include <algorithm>
#include <ranges>
#include <span>

#include "hibana/setting_keys.hpp"
#include "usage/usage.hpp"

namespace hibana::cli {
namespace {

/// Keeps the words that go on from what has been typed.
class Offer {
 public:
  Offer(const std::string& kind, std::string typed)
      : typed_(std::move(typed)), text_(kind + '\n') {}

  void add(const std::string& word, const std::string& meaning = "") {
    if (word.starts_with(typed_)) text_ += word + '\t' + meaning + '\n';
  }

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  std::string typed_;
  std::string text_;
};

/// Null unless `name` is a flag that takes a value.
const ArgumentUsage* flag_with_value(const Usage& command, const std::string& name) {
  const auto found = std::ranges::find_if(command.arguments, [&](const ArgumentUsage& one) {
    return !one.is_positional() && !one.value_name.empty() &&
           std::ranges::contains(one.names, name);
  });
  return found == command.arguments.end() ? nullptr : &*found;
}

/// The positional that comes after the words `before`, if any.
const ArgumentUsage* next_positional(const Usage& command, std::span<const std::string> before) {
  std::size_t given = 0;
  for (std::size_t i = 0; i < before.size(); ++i) {
    if (!before[i].starts_with('-')) ++given;
    if (flag_with_value(command, before[i]) != nullptr) ++i;
  }
  auto left = command.arguments | std::views::filter(&ArgumentUsage::is_positional) |
              std::views::drop(given);
  return left.empty() ? nullptr : &left.front();
}

std::string flags(const Usage& command, const std::string& typed) {
  Offer offer("words", typed);
  for (const ArgumentUsage& argument : command.arguments) {
    if (!argument.is_positional()) offer.add(argument.names.back(), argument.help);
  }
  return offer.text();
}

/// `lead` is the `--flag=` with which the typed word starts, if it does.
std::string values(const ArgumentUsage& argument, const std::string& typed,
                   const std::string& lead = "") {
  const std::string& kind = argument.value_name;
  if (kind.empty() || kind == "FILE" || kind == "PATH" || kind == "LIST") return "files\n";
  if (kind == "DIR") return "folders\n";
  const bool is_setting = argument.names.back() == "--conf";
  Offer offer(is_setting ? "starts" : "words", typed);
  if (is_setting) {
    for (const auto& [key, form] : hibana::detail::setting_keys())
      offer.add(lead + key + '=', form);
  } else if (kind.contains('|')) {
    for (const auto word : std::views::split(kind, '|')) {
      const bool is_placeholder = word.front() >= 'A' && word.front() <= 'Z';  // COLUMN|hops
      if (!is_placeholder) offer.add(lead + std::string(std::from_range, word));
    }
  }
  return offer.text();
}

std::string in_command(const Usage& command, std::span<const std::string> before,
                       const std::string& typed) {
  if (const auto* flag = before.empty() ? nullptr : flag_with_value(command, before.back())) {
    return values(*flag, typed);
  }
  if (typed.starts_with('-')) {
    const std::string name = typed.substr(0, typed.find('='));
    const auto* flag = name == typed ? nullptr : flag_with_value(command, name);
    return flag != nullptr ? values(*flag, typed, name + '=') : flags(command, typed);
  }
  const auto* positional = next_positional(command, before);
  return positional != nullptr ? values(*positional, typed) : "files\n";
}

}  // namespace

std::string completions(const Usage& program, const std::vector<std::string>& words) {
  const std::string typed = words.empty() ? "" : words.back();
  if (words.size() > 1) {
    const auto command = std::ranges::find(program.commands, words.front(), &Usage::name);
    if (command == program.commands.end()) return "words\n";
    return in_command(*command, std::span(words).subspan(1, words.size() - 2), typed);
  }
  if (typed.starts_with('-')) return flags(program, typed);
  Offer offer("words", typed);
  for (const Usage& command : program.commands) offer.add(command.name, command.summary);
  return offer.text();
}

}  // namespace hibana::cli
