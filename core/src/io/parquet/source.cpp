#include "io/parquet/source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "hibana/errors.hpp"
#include "hibana/io/escape.hpp"
#include "io/input_file.hpp"
#include "io/parquet/folder_keys.hpp"
#include "io/slice_meter.hpp"
#include "io/table/header.hpp"

namespace hibana::detail {
namespace {

constexpr std::uint64_t most_rows = std::uint64_t{1} << 40;
constexpr std::uint32_t longest_footer = 1U << 28U;

class BlamedChunks final : public ChunkReader {
 public:
  BlamedChunks(const TextFile& file, ParquetReader& reader, int group, int leaf) : file_(file) {
    blame(file_, [&] { chunks_ = reader.read(group, leaf); });
  }

  Chunk next() override {
    Chunk chunk;
    blame(file_, [&] { chunk = chunks_->next(); });
    return chunk;
  }

 private:
  const TextFile& file_;
  std::unique_ptr<ChunkReader> chunks_;
};

/// The same text, or null, in every row.
class ConstantChunks final : public ChunkReader {
 public:
  ConstantChunks(std::optional<std::string_view> value, std::uint64_t rows)
      : left_(rows),
        definitions_(std::min(left_, std::size_t{2048}), value ? 1 : 0),
        texts_(value ? definitions_.size() : 0, value.value_or("")) {}

  Chunk next() override {
    const std::size_t slots = std::min(left_, definitions_.size());
    left_ -= slots;
    return {.slots = slots,
            .values = std::min(slots, texts_.size()),
            .definitions = definitions_.data(),
            .texts = texts_.data()};
  }

 private:
  std::size_t left_;
  std::vector<std::int16_t> definitions_;
  std::vector<std::string_view> texts_;
};

/// Tells apart the faults that Arrow reports alike.
void check_frame(const TextFile& file, const InputFile& input) {
  if (input.version() != file.version) {
    throw InputError(file.name + ": the file changed while it was being read");
  }
  std::array<char, 4> head{};
  struct {
    std::uint32_t footer;
    std::array<char, 4> mark;
  } tail{};
  const std::string_view start(head.data(), input.read_at(0, head));
  if (start == "PARE") throw InputError(file.name + ": the Parquet file is encrypted; decrypt it");
  if (!std::string_view("PAR1").starts_with(start)) {
    throw InputError(file.name + ": is no Parquet file; name only files that are");
  }
  if (input.size() >= sizeof head + sizeof tail) {
    input.fill(input.size() - sizeof tail, {reinterpret_cast<char*>(&tail), sizeof tail});
  }
  if (std::string_view(tail.mark) != "PAR1") refuse_damaged(file, "it has no footer");
  if (tail.footer > longest_footer) refuse_damaged(file, "its footer is past the limit of 256 MiB");
}

}  // namespace

void refuse_damaged(const TextFile& file, std::string_view cause) {
  cause = cause.substr(0, std::min(cause.find('\n'), std::size_t{200}));
  throw InputError(fmt::format(
      "{}: the Parquet file is cut off, damaged or past a limit ({}); copy or make it again",
      file.name, escape_for_terminal(cause)));
}

void blame(const TextFile& file, FunctionRef<void()> calls) try {
  calls();
} catch (const std::bad_alloc&) {
  throw;
} catch (const Error&) {
  throw;  // The storage is at fault, and not the file.
} catch (const std::exception& error) {
  refuse_damaged(file, error.what());
}

std::string place_of_row(const TextFile& file, std::uint64_t row) {
  return fmt::format("{}: row {}: ", file.name, row);
}

OpenParquet::OpenParquet(const TextSource& source, const TextFile& file) : file_(file) {
  const InputFile input(file);
  check_frame(file, input);
  const ParquetModule& module = parquet_module();
  blame(file, [&] {
    reader_ = module.open(input.reader());
    leaves_ = reader_->leaves();
  });
  for (FolderKey& key : folder_keys(source, file)) {
    if (std::ranges::contains(leaves_, key.name, &Leaf::name)) continue;
    leaves_.push_back({key.name, Stored::text, 0, 1, {}});
    keys_.push_back(std::move(key));
  }
}

std::vector<RowGroup> OpenParquet::groups() const {
  std::vector<std::int64_t> counts;
  blame(file_, [&] { counts = reader_->group_rows(); });
  std::vector<RowGroup> groups;
  std::uint64_t before = 0;
  for (int index = 0; const std::int64_t count : counts) {
    const auto rows = static_cast<std::uint64_t>(count);
    if (rows > most_rows) refuse_damaged(file_, fmt::format("it has a group of {} rows", count));
    if (rows > 0) groups.push_back({index, before, rows});
    before += rows;
    ++index;
  }
  return groups;
}

void OpenParquet::refuse_unreadable(std::size_t leaf) const {
  if (leaves_[leaf].stored != Stored::other) return;
  throw InputError(
      file_.name + ": the column " + excerpt(leaves_[leaf].name) +
      " holds maps, lists of structs, times of day or another type that is not read; " +
      "cast it to numbers or text");
}

std::string OpenParquet::listing() const {
  constexpr std::size_t most_listed = 20;
  std::string text;
  for (const Leaf& leaf : leaves_ | std::views::take(most_listed)) {
    text += (text.empty() ? "" : ", ") + excerpt(leaf.name);
  }
  return leaves_.size() > most_listed ? text + ", ..." : text;
}

std::optional<std::size_t> OpenParquet::find(std::string_view name) const {
  const std::string key = heading_key(name);
  for (const bool exact : {true, false}) {
    const auto matches = [&](const Leaf& leaf) {
      return exact ? leaf.name == name : !key.empty() && same_heading(leaf.name, name);
    };
    const auto found = std::ranges::find_if(leaves_, matches);
    if (found == leaves_.end()) continue;
    if (found->stored != Stored::other && std::any_of(found + 1, leaves_.end(), matches)) {
      throw InputError(file_.name + ": several columns are named " + excerpt(name) +
                       "; rename one");
    }
    return static_cast<std::size_t>(found - leaves_.begin());
  }
  return std::nullopt;
}

const Leaf& OpenParquet::leaf(std::optional<std::size_t> index) const {
  static const Leaf absent{"", Stored::text, 0, 1, {}};
  return index ? leaves_[*index] : absent;
}

std::unique_ptr<ChunkReader> OpenParquet::read(const RowGroup& group,
                                               std::optional<std::size_t> leaf) const {
  if (!leaf) return std::make_unique<ConstantChunks>(std::nullopt, group.rows);
  if (const std::size_t own = leaves_.size() - keys_.size(); *leaf >= own) {
    return std::make_unique<ConstantChunks>(keys_[*leaf - own].value, group.rows);
  }
  return std::make_unique<BlamedChunks>(file_, *reader_, group.index, static_cast<int>(*leaf));
}

void for_each_group(const TextSource& source, std::size_t part, std::size_t parts,
                    GroupVisitor visit) {
  for (const FileSlice& slice : slices_of(source, part, parts)) {
    const OpenParquet file(source, *slice.file);
    const std::vector<RowGroup> groups = file.groups();
    // Where a row would lie if all took equal room. A group belongs where its middle row does.
    const auto place = [&](std::uint64_t row) {
      return static_cast<std::uint64_t>(Wide{slice.file->size} * row /
                                        (groups.back().rows_before + groups.back().rows));
    };
    SliceMeter meter(slice);
    for (const RowGroup& group : groups) {
      const std::uint64_t middle = place(group.rows_before + (group.rows / 2));
      if (middle < slice.begin || middle >= slice.end) continue;
      visit(file, group);
      meter.reach(place(group.rows_before + group.rows));
    }
    meter.reach(slice.end);
  }
}

}  // namespace hibana::detail
