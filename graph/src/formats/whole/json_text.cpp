#include "formats/whole/json_text.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "formats/whole/nesting.hpp"

namespace hibana::graph {
namespace {

using Json = nlohmann::json;

/// The length of the string, word or sign that `rest` starts with. No string spans lines.
std::size_t token_size(std::string_view rest) {
  if (rest[0] == '"') {
    std::size_t end = 1;
    while (end < rest.size() && rest[end] != '"') end += rest[end] == '\\' ? 2 : 1;
    return end + 1;
  }
  for (const std::string_view word : {"NaN", "Infinity", "-Infinity"}) {
    if (rest[0] == word[0] && rest.starts_with(word)) return word.size();
  }
  return 1;
}

/// The file as standard JSON. Its depth is checked here, before any value is built.
std::string standard_text(const TextSource& text) {
  std::string whole;
  std::size_t depth = 0;
  read_head(text, 0, [&](const NumberedLine& line) {
    std::size_t copied = 0;
    for (std::size_t at = 0; at < line.text.size();) {
      const std::string_view token = line.text.substr(at, token_size(line.text.substr(at)));
      if ((token == "[" || token == "{") && ++depth > deepest) {
        Place{text.files[0].name, line.number}.fail("values are nested past the limit of 100");
      }
      if ((token == "]" || token == "}") && depth > 0) --depth;
      if (token.size() > 1 && token[0] != '"') {
        whole += line.text.substr(copied, at - copied);
        whole += token == "NaN" ? "null" : '"' + std::string(token) + '"';
        copied = at + token.size();
      }
      at += token.size();
    }
    (whole += line.text.substr(copied)) += '\n';
    return true;
  });
  return whole;
}

}  // namespace

Json parse_json(const TextSource& text) {
  const std::string whole = standard_text(text);
  try {
    return Json::parse(whole);
  } catch (const Json::exception& error) {
    const auto* syntax = dynamic_cast<const Json::parse_error*>(&error);
    const auto before = std::string_view(whole).substr(
        0, syntax == nullptr ? 0 : std::min(syntax->byte, whole.size()) - 1);
    const auto line = static_cast<std::uint64_t>(std::ranges::count(before, '\n')) + 1;
    // The message has an id in brackets before it, and may quote any amount of the file after it.
    const std::string_view what = error.what();
    const std::string_view cause = what.substr(what.find("] ") + 2, 200);
    Place{text.files[0].name, syntax == nullptr ? 0 : line}.fail(
        "bad JSON: " + std::string(cause.substr(0, cause.find("; last read"))));
  }
}

}  // namespace hibana::graph
