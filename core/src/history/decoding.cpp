#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <utility>

#include "hibana/errors.hpp"
#include "history/fields.hpp"

namespace hibana::detail {
namespace {

using Value = FlatJson::Value;

/// Reads the value of one field, or a part of that.
class Decoder {
 public:
  explicit Decoder(std::string_view field) : field_(field) {}

  void get(const Value& value, bool& out) const { out = as<bool>(value, "true or false"); }

  template <std::integral Number>
  void get(const Value& value, Number& out) const {
    const auto fits = [&](const auto* number) {
      if (number == nullptr || !std::in_range<Number>(*number)) return false;
      out = static_cast<Number>(*number);
      return true;
    };
    if (fits(std::get_if<std::uint64_t>(&value.content))) return;
    if (fits(std::get_if<std::int64_t>(&value.content))) return;
    refuse(fmt::format("a whole number from {} to {}", std::numeric_limits<Number>::min(),
                       std::numeric_limits<Number>::max()));
  }

  void get(const Value& value, double& out) const {
    if (const auto* real = std::get_if<double>(&value.content)) {
      out = *real;
    } else if (const auto* natural = std::get_if<std::uint64_t>(&value.content)) {
      out = static_cast<double>(*natural);
    } else if (const auto* negative = std::get_if<std::int64_t>(&value.content)) {
      out = static_cast<double>(*negative);
    } else {
      const auto word = as<std::string_view>(value, "a number");
      if (word != "NaN" && word != "Infinity" && word != "-Infinity") refuse("a number");
      std::from_chars(word.begin(), word.end(), out);
    }
  }

  void get(const Value& value, std::string& out) const {
    const Value* hex = value.member("hex");
    const auto text = as<std::string_view>(hex != nullptr ? *hex : value, "text");
    if (hex == nullptr) {
      out = text;
      return;
    }
    for (std::size_t at = 0; at < text.size(); at += 2) {
      const std::string_view digits = text.substr(at, 2);
      unsigned char byte = 0;
      if (std::from_chars(digits.begin(), digits.end(), byte, 16).ptr - digits.begin() != 2) {
        refuse("pairs of hexadecimal digits");
      }
      out += static_cast<char>(byte);
    }
  }

  void get(const Value& value, event::LineageStep::Kind& out) const {
    const auto* found = std::ranges::find(step_kinds, as<std::string_view>(value, "text"));
    if (found == step_kinds.end()) refuse(fmt::format("one of {}", fmt::join(step_kinds, ", ")));
    out = static_cast<event::LineageStep::Kind>(found - step_kinds.begin());
  }

  template <Logged Record>
  void get(const Value& value, Record& out) const {
    as<FlatJson::Object>(value, "an object");
    for_each_field(out, [&](std::string_view name, auto& field) {
      if (const Value* given = value.member(name)) Decoder(name).get(*given, field);
    });
  }

  template <class Second>
  void get(const Value& value, std::pair<std::string, Second>& out) const {
    as<FlatJson::List>(value, "a list of pairs");
    const Value* name = value.first();
    if (name == value.end() || name->next() == value.end() || name->next()->next() != value.end()) {
      refuse("a list of pairs");
    }
    get(*name, out.first);
    get(*name->next(), out.second);
  }

  template <class Element>
  void get(const Value& value, std::vector<Element>& out) const {
    as<FlatJson::List>(value, "a list");
    for (const Value* one = value.first(); one != value.end(); one = one->next()) {
      get(*one, out.emplace_back());
    }
  }

 private:
  [[noreturn]] void refuse(std::string_view wanted) const {
    throw InputError(fmt::format("\"{}\" must hold {}", field_, wanted));
  }

  template <class T>
  T as(const Value& value, std::string_view wanted) const {
    const T* content = std::get_if<T>(&value.content);
    if (content == nullptr) refuse(wanted);
    return *content;
  }

  std::string_view field_;
};

template <class T>
T required(const Value& object, std::string_view name) {
  const Value* given = object.member(name);
  if (given == nullptr) throw InputError(fmt::format("the line has no \"{}\"", name));
  T content{};
  Decoder(name).get(*given, content);
  return content;
}

template <std::size_t Kind = 0>
void get_event(std::string_view kind, const Value& object, LogLine& line) {
  if constexpr (Kind < std::variant_size_v<EventBody>) {
    if (kind != names<std::variant_alternative_t<Kind, EventBody>>.front()) {
      return get_event<Kind + 1>(kind, object, line);
    }
    Decoder(kind).get(object, line.content.emplace<EventBody>().emplace<Kind>());
  }
}

}  // namespace

LogLine parse_line(std::string_view text, FlatJson& room) {
  const Value& object = room.parse(text);
  const Value* named = object.member("event");
  const auto* kind = named != nullptr ? std::get_if<std::string_view>(&named->content) : nullptr;
  if (kind == nullptr) throw InputError("the line names no \"event\"");
  LogLine line;
  if (*kind == names<LogHead>.front()) {
    auto& head = line.content.emplace<LogHead>(LogHead{required<int>(object, "version")});
    // The other fields may have another form in another version.
    if (head.version == log_version) Decoder(*kind).get(object, head);
    if (!(head.time >= 0 && head.time < 1e11)) {
      throw InputError("\"time\" must hold the seconds since 1970");
    }
    return line;
  }
  line.seconds = required<double>(object, "at");
  if (!(line.seconds >= 0 && line.seconds < 1e10)) {
    throw InputError("\"at\" must hold the seconds since the start");
  }
  get_event(*kind, object, line);
  return line;
}

}  // namespace hibana::detail
