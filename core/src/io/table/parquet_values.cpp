// The typed half of `ParquetTableColumn`: ids and numbers that never become text.

#include <algorithm>
#include <cmath>
#include <limits>

#include "io/parquet/spelling.hpp"
#include "io/table/parquet_column.hpp"
#include "io/utf8.hpp"

namespace hibana {
namespace {

using detail::Stored;

constexpr std::int64_t largest_mantissa = powers_of_ten[18] - 1;

/// Whether all lie from 0 up to 2^`bits`.
bool all_fit(const std::int64_t* values, std::size_t count, unsigned bits) {
  std::uint64_t all = 0;
  for (std::size_t i = 0; i < count; ++i) all |= static_cast<std::uint64_t>(values[i]);
  return all >> bits == 0;
}

void set(Decimal& out, std::int64_t mantissa, std::int32_t scale) {
  out.mantissa = mantissa;
  out.scale = scale;
  out.rounded = false;
}

}  // namespace

std::optional<Outcome> ParquetTableColumn::as_typed(const ParquetRun& run,
                                                    const TableColumn& column, IdEncoder* encoder,
                                                    TableBatch::Column& out) {
  if (longest_ > longest_table_line &&
      std::ranges::any_of(std::span(chunk_.texts + run.value, run.values),
                          [](std::string_view text) { return text.size() > longest_table_line; })) {
    return std::unexpected("the " + column.role + " is past the limit of 1 MiB; shorten it");
  }
  if (column.kind == CellKind::id && run.values == run.rows) {
    codes_.resize(run.rows);
    out.ids = {codes_.data(), run.rows};
    if (leaf_.stored == Stored::float64) return encode_reals(run, chunk_.doubles, column, *encoder);
    if (leaf_.stored == Stored::float32) return encode_reals(run, chunk_.floats, column, *encoder);
    if (encode_integers(run, *encoder) || encode_entries(run, *encoder)) return Outcome();
  }
  if (column.kind == CellKind::number_or_zero ||
      (column.kind == CellKind::number && run.values == run.rows)) {
    numbers_.resize(run.rows);
    out.numbers = {numbers_.data(), run.rows};
    if (!read_numbers(run)) return std::nullopt;
    for (std::size_t row = run.rows, value = run.values; row > value; --row) {
      numbers_[row - 1] = is_null(run.slot + row - 1) ? Decimal() : numbers_[--value];
    }
    return Outcome();
  }
  return std::nullopt;
}

bool ParquetTableColumn::encode_integers(const ParquetRun& run, IdEncoder& encoder) {
  if (leaf_.stored != Stored::integer && leaf_.stored != Stored::natural) return false;
  const std::span values(chunk_.integers + run.value, run.rows);
  if (all_fit(values.data(), run.rows, 31)) {  // Each is its own code.
    std::ranges::copy(values, codes_.data());
    return true;
  }
  const std::int64_t least = leaf_.stored == Stored::natural ? 0 : -IdView::largest_number;
  const auto [lowest, highest] = std::ranges::minmax(values);
  if (lowest < least || highest > IdView::largest_number) return false;
  IdEncoder::Batch batch(encoder);
  for (std::size_t i = 0; i < run.rows; ++i) batch.encode(IdView::of_number(values[i]), codes_[i]);
  batch.finish();
  return true;
}

/// An entry is encoded when a row first has it, since one that no row has is no id.
bool ParquetTableColumn::encode_entries(const ParquetRun& run, IdEncoder& encoder) {
  if (chunk_.entries == nullptr) return false;
  entry_codes_.resize(chunk_.dictionary_size);
  for (std::size_t i = 0; i < run.rows; ++i) {
    auto& code = entry_codes_[static_cast<std::size_t>(chunk_.entries[run.value + i])];
    if (!code) {
      const std::string_view text = chunk_.texts[run.value + i];
      if (text.empty() || !is_utf8_text(text)) return false;
      code = encoder.encode(text);
    }
    codes_[i] = *code;
  }
  return true;
}

/// pandas turns integers into floats when a column has had a gap.
template <class Real>
std::optional<Outcome> ParquetTableColumn::encode_reals(const ParquetRun& run, const Real* values,
                                                        const TableColumn& column,
                                                        IdEncoder& encoder) {
  for (std::size_t i = 0; i < run.rows; ++i) {
    const Real value = values[run.value + i];
    if (std::isnan(value)) return std::nullopt;
    if (detail::lacks_last_digits(value)) {
      return std::unexpected(column.role + " " +
                             excerpt(spell(leaf_, chunk_, run.value + i, room_)) +
                             " is a float that may have lost digits; save ids as integers or text");
    }
    const auto whole = static_cast<std::int64_t>(value);
    codes_[i] = static_cast<Real>(whole) == value
                    ? encoder.encode(whole)
                    : encoder.encode(spell(leaf_, chunk_, run.value + i, room_));
  }
  return Outcome();
}

bool ParquetTableColumn::read_spelled(std::size_t value, Decimal& out) {
  const auto number = parse_decimal(spell(leaf_, chunk_, value, room_));
  if (number) out = *number;
  return number && (out.scale >= 0 || std::abs(out.to_double()) < largest_table_number);
}

/// A float stands for its shortest spelling. No two numbers of `digits10` digits give the same
/// float, so any such number that gives this one is that spelling, and most columns keep to a few
/// places after the point.
template <class Real>
bool ParquetTableColumn::read_reals(const ParquetRun& run, const Real* values) {
  constexpr auto limit = static_cast<double>(powers_of_ten[std::numeric_limits<Real>::digits10]);
  constexpr std::int32_t most_places = 10;  // Even a float holds 10^10 exactly.
  constexpr double rounder = 0x1.8p52;      // Adding it leaves no fraction.
  Decimal* const out = numbers_.data();
  for (std::size_t i = 0; i < run.values; ++i) {
    const std::int32_t places = places_;
    const auto unit = static_cast<double>(powers_of_ten[static_cast<std::size_t>(places)]);
    for (; i < run.values; ++i) {
      const Real value = values[run.value + i];
      const double digits = ((value * unit) + rounder) - rounder;
      if (!(std::abs(digits) < limit)) break;
      if (static_cast<Real>(digits) / static_cast<Real>(unit) != value) break;
      set(out[i], static_cast<std::int64_t>(digits), places);
    }
    if (i == run.values) break;
    if (!read_spelled(run.value + i, out[i])) return false;
    if (out[i].scale >= 0 && out[i].scale <= most_places) places_ = out[i].scale;
  }
  return true;
}

bool ParquetTableColumn::read_numbers(const ParquetRun& run) {
  if (leaf_.stored == Stored::float64) return read_reals(run, chunk_.doubles);
  if (leaf_.stored == Stored::float32) return read_reals(run, chunk_.floats);
  const bool whole = leaf_.stored == Stored::integer || leaf_.stored == Stored::natural;
  if (!whole && leaf_.stored != Stored::decimal) return false;
  Decimal* const out = numbers_.data();
  if (whole && all_fit(chunk_.integers + run.value, run.values, 59)) {
    for (std::size_t i = 0; i < run.values; ++i) set(out[i], chunk_.integers[run.value + i], 0);
    return true;
  }
  const std::int64_t least = leaf_.stored == Stored::natural ? 0 : -largest_mantissa;
  for (std::size_t i = 0; i < run.values; ++i) {
    const detail::Wide digits =
        whole ? chunk_.integers[run.value + i] : chunk_.decimals[run.value + i];
    if (digits >= least && digits <= largest_mantissa) {
      set(out[i], static_cast<std::int64_t>(digits), leaf_.scale);
    } else if (!read_spelled(run.value + i, out[i])) {
      return false;
    }
  }
  return true;
}

}  // namespace hibana
