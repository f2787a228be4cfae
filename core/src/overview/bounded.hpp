// Containers and text that stay small however much is put in.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace hibana::detail::overview {

inline constexpr std::size_t longest_name = 200;
inline constexpr std::size_t longest_message = 4000;

/// The text, or its two ends with an ellipsis between them.
std::string clipped(std::string_view text, std::size_t most = longest_name);

/// Rows by number. When full it drops old ones, but not the very first, and one that is still
/// `open()` only if it must.
template <class Row, std::size_t Most>
class Ledger {
 public:
  Row* find(std::int64_t number) {
    const auto found = rows_.find(number);
    return found == rows_.end() ? nullptr : &found->second;
  }

  /// Adds the row if it is missing.
  Row& operator[](std::int64_t number) {
    if (Row* row = find(number)) return *row;
    if (rows_.size() == Most) drop([](const Row& row) { return !row.open(); });
    if (rows_.size() == Most) drop([](const Row& /*row*/) { return true; });
    ++added_;
    return rows_[number];
  }

  Row& append() { return (*this)[added_]; }

  [[nodiscard]] const std::map<std::int64_t, Row>& rows() const { return rows_; }
  [[nodiscard]] std::int64_t dropped() const { return added_ - std::ssize(rows_); }

 private:
  void drop(auto may_go) {
    constexpr std::size_t tenth = Most / 10;
    auto row = std::next(rows_.begin(), tenth);
    while (row != rows_.end() && rows_.size() > Most - tenth) {
      row = may_go(row->second) ? rows_.erase(row) : std::next(row);
    }
  }

  std::map<std::int64_t, Row> rows_;
  std::int64_t added_ = 0;
};

/// Points by position. When one falls beyond the end, neighbours `absorb` each other in pairs, so
/// that each stands for twice as many positions. An empty point must absorb as nothing.
template <class Point, std::size_t Most>
class Series {
 public:
  void add(const Point& point) { add_at(added_++, point); }

  void add_at(std::uint64_t position, const Point& point) {
    while (position / width_ >= Most) halve();
    const std::size_t index = position / width_;
    if (index >= points_.size()) points_.resize(index + 1);
    points_[index].absorb(point);
  }

  [[nodiscard]] const std::vector<Point>& points() const { return points_; }
  /// The positions that a point stands for.
  [[nodiscard]] std::uint64_t width() const { return width_; }

 private:
  void halve() {
    std::vector<Point> pairs((points_.size() + 1) / 2);
    for (std::size_t i = 0; i < points_.size(); ++i) pairs[i / 2].absorb(points_[i]);
    points_ = std::move(pairs);
    width_ *= 2;
  }

  std::vector<Point> points_;
  std::uint64_t width_ = 1;
  std::uint64_t added_ = 0;
};

}  // namespace hibana::detail::overview
