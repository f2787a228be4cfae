// Every list and every value is optional, so inside `d` lists a null is defined to level 2d, and a
// value, or a further list that is empty, to level 2d + 1.

#include "hibana/io/parquet_writer.hpp"

#include <fmt/format.h>

#include <future>
#include <limits>
#include <stdexcept>
#include <utility>

#include "hibana/errors.hpp"
#include "hibana/io/text_source.hpp"
#include "io/parquet/module.hpp"
#include "io/utf8.hpp"

namespace hibana {
namespace {

using detail::Chunk;
using detail::Wide;

/// A column's cells since the last batch.
struct Cells {
  std::vector<std::int16_t> definitions;
  std::vector<std::int16_t> repetitions;
  std::vector<std::int64_t> integers;  // For text, where each value ends in `characters`.
  std::vector<float> floats;
  std::vector<double> doubles;
  std::vector<Wide> decimals;
  std::string characters;
  std::vector<std::string_view> texts;

  Chunk chunk(ParquetType type) {
    std::int64_t start = 0;
    for (std::size_t i = 0; type == ParquetType::text && i < integers.size(); ++i) {
      texts.emplace_back(characters.data() + start, characters.data() + integers[i]);
      start = integers[i];
    }
    return {definitions.size(), integers.size() + floats.size() + doubles.size() + decimals.size(),
            definitions.data(), repetitions.data(),
            integers.data(),    floats.data(),
            doubles.data(),     decimals.data(),
            texts.data()};
  }

  void clear() {
    [](auto&... part) { (part.clear(), ...); }(definitions, repetitions, integers, floats, doubles,
                                               decimals, characters, texts);
  }
};

std::optional<Wide> at_scale(Decimal value, int scale) {
  constexpr Wide limit = Wide{powers_of_ten[18]} * powers_of_ten[18] * 100;
  if (value.scale > scale) value = value.trimmed();
  if (value.scale > scale) return std::nullopt;
  Wide digits = value.mantissa;
  for (int reached = value.scale; reached < scale; ++reached) {
    if (digits >= limit / 10 || digits <= -limit / 10) return std::nullopt;
    digits *= 10;
  }
  return digits;
}

}  // namespace

class ParquetWriter::State {
 public:
  State(std::vector<ParquetColumn> columns, Sink sink, int threads)
      : columns_(std::move(columns)),
        cells_(columns_.size()),
        full_(columns_.size()),
        sink_(std::move(sink)),
        encodes_aside_(threads > 1) {
    if (columns_.empty()) throw std::logic_error("a Parquet file needs a column");
    file_ = detail::parquet_module().create(columns_, bytes_);
  }

  [[nodiscard]] const ParquetColumn& column() const { return columns_[column_]; }

  /// The place for a value of one of these types. Follow with `end_value`.
  Cells& room_for(ParquetType type, ParquetType other) {
    expect(depth_ == column().lists && (column().type == type || column().type == other));
    return cells_[column_];
  }

  void end_value(std::size_t bytes = 8) {
    batch_bytes_ += bytes;
    add_slot((2 * depth_) + 1);
    end_element();
  }

  void null() {
    add_slot(2 * depth_);
    end_element();
  }

  void begin_list() {
    expect(depth_ < column().lists);
    ++depth_;
  }

  void end_list() {
    expect(depth_ > 0);
    const bool empty = repetition_ < depth_--;
    if (empty) add_slot((2 * depth_) + 1);
    end_element();
  }

  void finish() {
    expect(column_ == 0 && depth_ == 0);
    write_batch();
    end_encoding();
    file_->close();
    sink_(bytes_);
  }

  [[noreturn]] void refuse(const std::string& cause) const {
    throw InputError("the Parquet column " + excerpt(column().name) + " cannot hold " + cause);
  }

 private:
  void expect(bool fits) const {
    if (!fits) [[unlikely]]
      throw std::logic_error("the cell does not fit the Parquet column " + column().name);
  }

  void add_slot(int definition) {
    Cells& cells = cells_[column_];
    cells.definitions.push_back(static_cast<std::int16_t>(definition));
    batch_bytes_ += 2;
    if (column().lists == 0) return;
    cells.repetitions.push_back(static_cast<std::int16_t>(repetition_));
    cell_slots_ = repetition_ == 0 ? 1 : cell_slots_ + 1;
    if (cell_slots_ > detail::longest_parquet_list) {
      refuse(fmt::format("a list of more than {} elements", detail::longest_parquet_list));
    }
  }

  void end_element() {
    repetition_ = depth_;
    if (depth_ > 0 || ++column_ < columns_.size()) return;
    column_ = 0;
    if (batch_bytes_ >= std::size_t{1} << 18) write_batch();
  }

  void write_batch() {
    if (std::exchange(batch_bytes_, 0) == 0) return;
    end_encoding();
    cells_.swap(full_);
    encoding_ = std::async(encodes_aside_ ? std::launch::async : std::launch::deferred,
                           [this] { encode(); });
    if (!encodes_aside_) end_encoding();
  }

  void encode() {
    std::vector<Chunk> chunks;
    chunks.reserve(full_.size());
    for (std::size_t i = 0; i < full_.size(); ++i) {
      chunks.push_back(full_[i].chunk(columns_[i].type));
    }
    file_->write(chunks);
    for (Cells& cells : full_) cells.clear();
  }

  void end_encoding() {
    if (encoding_.valid()) encoding_.get();
    if (!bytes_.empty()) sink_(bytes_);
    bytes_.clear();
  }

  std::vector<ParquetColumn> columns_;
  std::vector<Cells> cells_;
  std::vector<Cells> full_;  // The batch that is being encoded.
  Sink sink_;
  bool encodes_aside_;
  std::string bytes_;
  std::unique_ptr<detail::FileWriter> file_;
  std::size_t column_ = 0;
  int depth_ = 0;       // The lists that are open,
  int repetition_ = 0;  // and how many of them have an element.
  std::size_t cell_slots_ = 0;
  std::size_t batch_bytes_ = 0;
  std::future<void> encoding_;  // Last, so that it ends before what it uses is gone.
};

ParquetWriter::ParquetWriter(std::vector<ParquetColumn> columns, Sink sink, int threads)
    : state_(std::make_unique<State>(std::move(columns), std::move(sink), threads)) {}

ParquetWriter::~ParquetWriter() = default;

ParquetWriter& ParquetWriter::null() {
  state_->null();
  return *this;
}

ParquetWriter& ParquetWriter::boolean(bool value) {
  state_->room_for(ParquetType::boolean, ParquetType::boolean).integers.push_back(value ? 1 : 0);
  state_->end_value();
  return *this;
}

ParquetWriter& ParquetWriter::integer(std::int64_t value) {
  const auto narrow = std::in_range<std::int32_t>(value) ? ParquetType::int32 : ParquetType::int64;
  state_->room_for(ParquetType::int64, narrow).integers.push_back(value);
  state_->end_value();
  return *this;
}

ParquetWriter& ParquetWriter::natural(std::uint64_t value) {
  state_->room_for(ParquetType::uint64, ParquetType::uint64)
      .integers.push_back(static_cast<std::int64_t>(value));
  state_->end_value();
  return *this;
}

ParquetWriter& ParquetWriter::real(double value) {
  Cells& cells = state_->room_for(ParquetType::float64, ParquetType::float32);
  if (state_->column().type == ParquetType::float32) {
    cells.floats.push_back(static_cast<float>(value));
  } else {
    cells.doubles.push_back(value);
  }
  state_->end_value();
  return *this;
}

ParquetWriter& ParquetWriter::decimal(const Decimal& value) {
  Cells& cells = state_->room_for(ParquetType::decimal, ParquetType::decimal);
  const auto digits = at_scale(value, state_->column().scale);
  if (!digits) state_->refuse(value.str() + " exactly");
  cells.decimals.push_back(*digits);
  state_->end_value();
  return *this;
}

ParquetWriter& ParquetWriter::text(std::string_view value) {
  Cells& cells = state_->room_for(ParquetType::text, ParquetType::text);
  if (value.size() > longest_text_line) state_->refuse("text of more than 256 MiB");
  if (!is_utf8(value)) state_->refuse(excerpt(value) + ", which is not UTF-8");
  cells.characters += value;
  cells.integers.push_back(std::ssize(cells.characters));
  state_->end_value(value.size() + 4);
  return *this;
}

ParquetWriter& ParquetWriter::begin_list() {
  state_->begin_list();
  return *this;
}

ParquetWriter& ParquetWriter::end_list() {
  state_->end_list();
  return *this;
}

void ParquetWriter::finish() { state_->finish(); }

}  // namespace hibana
