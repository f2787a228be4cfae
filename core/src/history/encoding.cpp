#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <span>
#include <utility>

#include "hibana/io/escape.hpp"
#include "history/fields.hpp"
#include "io/utf8.hpp"

namespace hibana::detail {
namespace {

/// Cuts between characters.
std::string cut_short(std::string_view text) {
  constexpr std::string_view mark = "...";
  std::string_view rest = text;
  const auto taken = [&] { return text.size() - rest.size(); };
  while (taken() + 4 + mark.size() <= longest_log_text) take_character(rest);
  return std::string(text.substr(0, taken())).append(mark);
}

class Encoder {
 public:
  explicit Encoder(std::string& out) : out_(out) {}

  template <Logged Record>
  void line(double seconds, const Record& record) {
    out_.append(R"({"event":")").append(names<Record>.front()).append(R"(","at":)");
    put(seconds);
    out_ += ',';
    put_fields(record);
    out_ += '\n';
  }

 private:
  /// Each element is followed by a comma, so the last has to give way to the bracket.
  void close(char bracket) {
    if (out_.back() == ',') out_.pop_back();
    out_ += bracket;
  }

  void put_fields(const auto& record) {
    for_each_field(record, [this](std::string_view name, const auto& field) {
      out_.append(1, '"').append(name).append("\":");
      put(field);
      out_ += ',';
    });
    close('}');
  }

  void put_number(auto number) {
    std::array<char, 32> digits{};
    out_.append(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr);
  }

  void put(bool value) { out_ += value ? "true" : "false"; }
  void put(std::integral auto number) { put_number(number); }
  void put(event::LineageStep::Kind kind) { put(step_kinds.at(std::to_underlying(kind))); }

  void put(double number) {
    if (std::isnan(number)) return put(std::string_view("NaN"));
    if (std::isinf(number)) return put(std::string_view(number > 0 ? "Infinity" : "-Infinity"));
    put_number(number);
    if (number == 0 && std::signbit(number)) out_ += ".0";  // An integer would lose the sign.
  }

  void put(std::string_view text) {
    if (text.size() > longest_log_text) return put(cut_short(text));
    if (is_utf8(text)) {
      out_.append(1, '"').append(escape_for_json(text)).append(1, '"');
      return;
    }
    const std::span bytes(reinterpret_cast<const unsigned char*>(text.data()), text.size());
    out_ += fmt::format(R"({{"hex":"{:02x}"}})", fmt::join(bytes, ""));
  }

  template <Logged Record>
  void put(const Record& record) {
    out_ += '{';
    put_fields(record);
  }

  template <class Value>
  void put(const std::pair<std::string, Value>& entry) {
    out_ += '[';
    put(entry.first);
    out_ += ',';
    put(entry.second);
    out_ += ']';
  }

  template <class Element>
  void put(const std::vector<Element>& list) {
    out_ += '[';
    for (const Element& element : list) {
      put(element);
      out_ += ',';
    }
    close(']');
  }

  std::string& out_;
};

template <class T>
std::size_t bytes_held_by(const T& value) {
  std::size_t bytes = 0;
  if constexpr (Logged<T>) {
    for_each_field(value, [&](auto /*name*/, const auto& field) { bytes += bytes_held_by(field); });
  } else if constexpr (std::is_same_v<T, std::string>) {
    bytes = value.size();
  } else if constexpr (requires { value.second; }) {
    bytes = bytes_held_by(value.first) + bytes_held_by(value.second);
  } else if constexpr (requires { value.begin(); }) {
    for (const auto& element : value) bytes += sizeof element + bytes_held_by(element);
  }
  return bytes;
}

}  // namespace

void append_line(std::string& out, const Event& event) {
  const std::size_t start = out.size();
  const auto write = [&]<class Record>(const Record& record) {
    Encoder(out).line(event.seconds, record);
    return names<Record>.front();
  };
  const std::string_view name = std::visit(write, event.body);
  if (out.size() - start <= longest_log_line) return;
  out.resize(start);
  write(event::Notice{fmt::format("a {} was too long for the event log", name)});
}

void append_line(std::string& out, const LogHead& head) { Encoder(out).line(0, head); }
void append_sign_of_life(std::string& out, double seconds) { Encoder(out).line(seconds, Alive{}); }

std::size_t weight_of(const Event& event) {
  return sizeof event + std::visit([](const auto& one) { return bytes_held_by(one); }, event.body);
}

}  // namespace hibana::detail
