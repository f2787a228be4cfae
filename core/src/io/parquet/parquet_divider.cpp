#include "hibana/io/parquet_divider.hpp"

#include <algorithm>
#include <deque>
#include <stdexcept>
#include <utility>

#include "hibana/errors.hpp"
#include "io/parquet/source.hpp"

namespace hibana {

using namespace detail;

struct ParquetDivider::State {
  struct Side {
    ParquetWriter::Sink sink;
    std::string bytes;
    std::unique_ptr<FileCopier> copier;
  };

  const TextSource& source;
  OpenParquet pattern{source, source.files.at(0)};
  std::deque<Side> sides;

  void copy(const OpenParquet& file, const RowGroup& group, std::span<const std::uint8_t> rows) {
    bool alike =
        std::ranges::equal(file.keys(), pattern.keys(), {}, &FolderKey::name, &FolderKey::name);
    for (std::uint8_t index = 0; Side& side : sides) {
      blame(file.file(), [&] {
        alike = alike && side.copier->copy(file.reader(), group.index, file.keys(), rows, index++);
      });
      side.sink(std::exchange(side.bytes, {}));
    }
    if (alike) return;
    throw InputError(file.file().name + ": the columns or their types differ from those of " +
                     pattern.file().name + "; give all parts the same");
  }
};

ParquetDivider::ParquetDivider(const TextSource& source, std::vector<ParquetWriter::Sink> sinks)
    : state_(std::make_unique<State>(source)) {
  const OpenParquet& pattern = state_->pattern;
  for (ParquetWriter::Sink& sink : sinks) {
    State::Side& side = state_->sides.emplace_back(std::move(sink));
    blame(pattern.file(), [&] {
      side.copier = parquet_module().create_like(pattern.reader(), pattern.keys(), side.bytes);
    });
  }
}

ParquetDivider::~ParquetDivider() = default;

void ParquetDivider::add(std::size_t part, std::size_t parts, std::span<const std::uint8_t> sides) {
  constexpr std::uint8_t left_out = 0xFF;
  std::size_t taken = 0;
  std::vector<std::uint8_t> rows;
  for_each_group(state_->source, part, parts, [&](const OpenParquet& file, const RowGroup& group) {
    const std::vector<Stretch>& skipped = file.file().skipped;
    auto stretch = std::ranges::upper_bound(skipped, group.rows_before, {}, &Stretch::end);
    rows.clear();
    for (std::uint64_t row = group.rows_before; rows.size() < group.rows; ++row) {
      if (stretch != skipped.end() && row == stretch->end) ++stretch;
      const bool is_skipped = stretch != skipped.end() && row >= stretch->begin;
      if (!is_skipped && taken == sides.size())
        throw std::logic_error("too few sides for the rows");
      rows.push_back(is_skipped ? left_out : sides[taken++]);
    }
    state_->copy(file, group, rows);
  });
}

void ParquetDivider::finish() {
  for (State::Side& side : state_->sides) {
    side.copier->close();
    side.sink(std::exchange(side.bytes, {}));
  }
}

}  // namespace hibana
