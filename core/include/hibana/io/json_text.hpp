#pragma once

#include <concepts>
#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

namespace hibana {

/// The JSON of a value for people to see, such as a `PageSection`'s:
///
///     JsonText::object({{"name", name}, {"costs", JsonText::each(links, &Link::cost)}}).str()
///
/// Text is spelt as a terminal would show it, and a number that is not finite is `null`.
class JsonText {
 public:
  JsonText() = default;
  // NOLINTBEGIN(*-explicit-constructor)
  JsonText(std::string_view text);
  JsonText(const std::string& text) : JsonText(std::string_view(text)) {}
  JsonText(const char* text) : JsonText(std::string_view(text)) {}
  JsonText(double number);
  JsonText(float number);
  JsonText(bool truth) : text_(truth ? "true" : "false") {}
  JsonText(std::integral auto number) : text_(std::to_string(number)) {}
  // NOLINTEND(*-explicit-constructor)

  /// What is JSON already.
  [[nodiscard]] static JsonText verbatim(std::string json);
  [[nodiscard]] static JsonText object(
      std::initializer_list<std::pair<const char*, JsonText>> members);
  [[nodiscard]] static JsonText list(std::initializer_list<JsonText> values) {
    return each(values);
  }

  /// A list of `value_of(element)`.
  template <class Range, class ValueOf = std::identity>
  [[nodiscard]] static JsonText each(Range&& elements, ValueOf value_of = {}) {
    std::string json = "[";
    for (const auto& element : elements) {
      if (json.size() > 1) json += ',';
      json += JsonText(std::invoke(value_of, element)).str();
    }
    return verbatim(std::move(json) + ']');
  }

  [[nodiscard]] const std::string& str() const { return text_; }

 private:
  std::string text_ = "null";
};

}  // namespace hibana
