#pragma once

#include <array>
#include <bit>
#include <compare>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "hibana/serial/footprint.hpp"

namespace hibana {

/// Immutable text in 16 bytes, of which up to 15 lie in place. Short text is moved, compared and
/// hashed as two numbers, which makes it a much quicker key than `std::string`.
class Text {
 public:
  static constexpr std::size_t most_in_place = 15;

  Text() = default;
  Text(std::string_view text);
  Text(const std::string& text) : Text(std::string_view(text)) {}
  Text(const char* text) : Text(std::string_view(text)) {}
  Text(const Text& other) : head_(other.head_), rest_(other.rest_) {
    if (!is_short()) copy_to_heap(other);
  }
  Text(Text&& other) noexcept : head_(other.head_), rest_(other.rest_) {
    if (!is_short()) other.head_ = other.rest_ = 0;
  }
  Text& operator=(Text other) noexcept {
    std::swap(head_, other.head_);
    std::swap(rest_, other.rest_);
    return *this;
  }
  ~Text() {
    if (!is_short()) delete[] data();
  }

  [[nodiscard]] const char* data() const {
    return is_short() ? reinterpret_cast<const char*>(this) : std::bit_cast<const char*>(head_);
  }
  [[nodiscard]] std::size_t size() const { return is_short() ? rest_ >> 56U : rest_ - on_heap; }
  [[nodiscard]] bool empty() const { return rest_ == 0; }
  [[nodiscard]] std::string_view view() const { return {data(), size()}; }
  [[nodiscard]] std::string str() const { return std::string(view()); }
  operator std::string_view() const { return view(); }

  friend bool operator==(const Text& a, const Text& b) {
    if (((a.head_ ^ b.head_) | (a.rest_ ^ b.rest_)) == 0) return true;
    return !a.is_short() && a.view() == b.view();
  }
  friend std::strong_ordering operator<=>(const Text& a, const Text& b) {
    return a.view() <=> b.view();
  }
  template <std::convertible_to<std::string_view> Other>
    requires(!std::same_as<Other, Text>)
  friend bool operator==(const Text& a, const Other& b) {
    return a.view() == std::string_view(b);
  }
  template <std::convertible_to<std::string_view> Other>
    requires(!std::same_as<Other, Text>)
  friend std::strong_ordering operator<=>(const Text& a, const Other& b) {
    return a.view() <=> std::string_view(b);
  }
  template <class Traits>
  friend auto& operator<<(std::basic_ostream<char, Traits>& out, const Text& text) {
    return out << text.view();
  }

  [[nodiscard]] std::size_t heap_bytes() const {
    return is_short() ? 0 : size() + detail::allocation_overhead;
  }

 private:
  friend struct Hash;
  friend struct Codec<Text>;
  friend std::vector<Text> words(std::string_view line);

  static_assert(std::endian::native == std::endian::little);
  static constexpr std::uint64_t on_heap = std::uint64_t{1} << 63U;

  [[nodiscard]] bool is_short() const { return rest_ < on_heap; }
  [[nodiscard]] std::uint64_t head() const { return head_; }
  [[nodiscard]] std::uint64_t rest() const { return rest_; }
  void copy_to_heap(std::string_view text);

  // Short: the bytes, zeros, and the size in the last byte. Long: a pointer, and `on_heap + size`.
  std::uint64_t head_ = 0;
  std::uint64_t rest_ = 0;
};

template <>
struct Codec<Text> {
  static void encode(Writer& out, const Text& text) {
    hibana::encode(out, std::array{text.is_short() ? text.head_ : 0, text.rest_});
    if (!text.is_short()) out.write(text.data(), text.size());
  }

  static Text decode(Reader& in) {
    const auto [head, rest] = hibana::decode<std::array<std::uint64_t, 2>>(in);
    Text text;
    text.head_ =
        rest < Text::on_heap ? head : std::bit_cast<std::uint64_t>(new char[rest - Text::on_heap]);
    text.rest_ = rest;
    if (!text.is_short()) in.read(const_cast<char*>(text.data()), text.size());
    return text;
  }
};

/// The words of a line: its runs of bytes between ASCII white space.
std::vector<Text> words(std::string_view line);
/// The same words, as strings.
std::vector<std::string> split(std::string_view line);

/// The fewest bytes to insert, drop or replace to turn one text into another, for "did you mean".
std::size_t edit_distance(std::string_view from, std::string_view to);

}  // namespace hibana
