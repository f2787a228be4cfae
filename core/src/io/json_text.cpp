#include "hibana/io/json_text.hpp"

#include <array>
#include <charconv>
#include <cmath>

#include "hibana/io/escape.hpp"

namespace hibana {
namespace {

std::string shortest(std::floating_point auto number) {
  if (!std::isfinite(number)) return "null";
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr};
}

}  // namespace

JsonText::JsonText(std::string_view text)
    : text_('"' + escape_for_json(escape_for_terminal(text)) + '"') {}
JsonText::JsonText(double number) : text_(shortest(number)) {}
JsonText::JsonText(float number) : text_(shortest(number)) {}

JsonText JsonText::verbatim(std::string json) {
  JsonText value;
  value.text_ = std::move(json);
  return value;
}

JsonText JsonText::object(std::initializer_list<std::pair<const char*, JsonText>> members) {
  std::string json = "{";
  for (const auto& [key, value] : members) {
    if (json.size() > 1) json += ',';
    json += JsonText(key).str() + ':' + value.str();
  }
  return verbatim(std::move(json) + '}');
}

}  // namespace hibana
