#include "parquet_file.hpp"

#include <array>
#include <utility>

#include "hibana/io/digits.hpp"

namespace hibana::cli {
namespace {

std::vector<ParquetColumn> columns_of(std::span<const Heading> headings) {
  constexpr std::array types = {ParquetType::text, ParquetType::int64, ParquetType::float64};
  std::vector<ParquetColumn> columns;
  for (const Heading& heading : headings) {
    columns.push_back({heading.name, types[std::to_underlying(heading.content)]});
  }
  return columns;
}

}  // namespace

ParquetFile::ParquetFile(std::span<const Heading> headings, Destination& destination, int threads)
    : headings_(headings),
      writer_(
          columns_of(headings), [&](std::string_view bytes) { destination.write(bytes); },
          threads) {}

void ParquetFile::add(std::size_t column, std::int64_t value) {
  switch (headings_[column].content) {
    case Content::text:
      writer_.text(std::to_string(value));
      break;
    case Content::counts:
      writer_.integer(value);
      break;
    case Content::numbers:
      writer_.real(static_cast<double>(value));
      break;
  }
}

void ParquetFile::add(std::size_t column, double value) {
  if (headings_[column].content == Content::text) {
    std::array<char, longest_number> digits{};
    writer_.text({digits.data(), write_real(digits.data(), value)});
  } else {
    writer_.real(value);
  }
}

std::vector<std::string> ParquetFile::finish() {
  writer_.finish();
  return {};
}

}  // namespace hibana::cli
