#pragma once

#include <compare>
#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>

namespace hibana {

/// The number that `text` spells, if printing that number gives `text` back and it has at most
/// 18 digits. `7` and `-7` qualify; `007`, `+7`, `7.0` and `-0` do not.
[[nodiscard]] std::optional<std::int64_t> canonical_number(std::string_view text);

/// An id that does not own its text. Most ids are numbers, and those need no text at all.
///
/// Ids compare in natural order: canonical numbers of any length ascending, then all other text
/// byte by byte.
class IdView {
 public:
  static constexpr std::int64_t largest_number = 999'999'999'999'999'999;

  IdView() = default;
  explicit IdView(std::string_view text);

  /// `number` must lie within ±`largest_number`.
  [[nodiscard]] static IdView of_number(std::int64_t number) {
    IdView id;
    id.number_ = number;
    return id;
  }

  /// `text` must be text for which `canonical_number` finds nothing.
  [[nodiscard]] static IdView of_text(std::string_view text) {
    IdView id;
    id.characters_ = text.data();
    id.size_ = text.size();
    return id;
  }

  [[nodiscard]] bool is_number() const { return size_ == no_text; }
  /// 0 unless `is_number()`.
  [[nodiscard]] std::int64_t number() const { return is_number() ? number_ : 0; }
  /// Empty if `is_number()`.
  [[nodiscard]] std::string_view text() const {
    return is_number() ? std::string_view() : std::string_view(characters_, size_);
  }

  /// The id exactly as it was written.
  [[nodiscard]] std::string str() const;
  void append_to(std::string& out) const;

  /// The same in every process and on every run.
  [[nodiscard]] std::uint64_t hash() const;

  friend bool operator==(const IdView& left, const IdView& right) {
    return left.size_ == right.size_ && left.number() == right.number() &&
           left.text() == right.text();
  }
  friend std::strong_ordering operator<=>(const IdView& left, const IdView& right) {
    if (left.is_number() && right.is_number()) {
      return left.number_ <=> right.number_;
    }
    return left.compare_with_text(right);
  }

 private:
  [[nodiscard]] std::strong_ordering compare_with_text(const IdView& other) const;

  static constexpr std::size_t no_text = std::string_view::npos;

  // Two words, so that a view is passed in registers.
  union {
    std::int64_t number_ = 0;
    const char* characters_;
  };
  std::size_t size_ = no_text;
};

/// The name of a vertex, user or item: text exactly as written, so `007` is not `7`. An integer
/// stands for its decimal spelling.
class Id {
 public:
  Id() = default;
  // NOLINTBEGIN(*-explicit-constructor): `route(1, "Berlin")` should read as it does.
  Id(std::string text) : text_(std::move(text)) {}
  Id(std::string_view text) : text_(text) {}
  Id(const char* text) : text_(text) {}
  Id(IdView id) : text_(id.str()) {}
  template <std::integral Integer>
  Id(Integer number) : text_(std::to_string(number)) {}
  // NOLINTEND(*-explicit-constructor)

  [[nodiscard]] const std::string& str() const { return text_; }
  [[nodiscard]] IdView view() const { return IdView(text_); }
  /// Lets it travel to executors.
  static auto fields(auto& self) { return std::tie(self.text_); }

  friend bool operator==(const Id&, const Id&) = default;
  friend std::strong_ordering operator<=>(const Id& left, const Id& right) {
    return left.view() <=> right.view();
  }

 private:
  std::string text_;
};

}  // namespace hibana
