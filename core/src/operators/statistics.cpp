#include "hibana/statistics.hpp"

#include <algorithm>
#include <cmath>

namespace hibana {
namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

}  // namespace

void detail::CompensatedSum::merge(const CompensatedSum& other) {
  add(other.sum);
  lost += other.lost;
}

double detail::CompensatedSum::value() const { return std::isfinite(sum) ? sum + lost : sum; }

void Statistics::add(double value) {
  // Welford's update.
  const double distance = value - mean_;
  mean_ += distance / static_cast<double>(++count_);
  squares_ += distance * (value - mean_);
  sum_.add(value);
  const bool replaces = count_ == 1 || std::isnan(value);
  min_ = replaces ? value : std::min(min_, value);  // These keep a NaN that comes first.
  max_ = replaces ? value : std::max(max_, value);
}

void Statistics::merge(const Statistics& other) {
  if (other.count_ == 0) return;
  if (count_ == 0) {
    *this = other;
    return;
  }
  // Chan, Golub and LeVeque's update.
  const double distance = other.mean_ - mean_;
  const double share =
      static_cast<double>(other.count_) / static_cast<double>(count_ + other.count_);
  squares_ += other.squares_ + distance * distance * share * static_cast<double>(count_);
  mean_ += distance * share;
  count_ += other.count_;
  sum_.merge(other.sum_);
  const bool replaces = std::isnan(other.min_);
  min_ = replaces ? other.min_ : std::min(min_, other.min_);
  max_ = replaces ? other.max_ : std::max(max_, other.max_);
}

double Statistics::mean() const {
  if (count_ == 0) return not_a_number;
  // The compensated sum is the more exact, unless finite numbers took it out of range.
  const bool overflowed = std::isinf(sum()) && std::isfinite(mean_);
  return overflowed ? mean_ : sum() / static_cast<double>(count_);
}

double Statistics::variance() const {
  return count_ > 0 ? squares_ / static_cast<double>(count_) : not_a_number;
}

double Statistics::sample_variance() const {
  return count_ > 1 ? squares_ / static_cast<double>(count_ - 1) : not_a_number;
}

double Statistics::stdev() const { return std::sqrt(variance()); }
double Statistics::sample_stdev() const { return std::sqrt(sample_variance()); }

}  // namespace hibana
