#pragma once

// Datasets as Parquet files. The row types are those of JSON lines.

#include <string>
#include <vector>

#include "hibana/files/rows.hpp"
#include "hibana/io/parquet_writer.hpp"

namespace hibana::detail {

/// Converts the cells of one column, from the top down. A cell that does not fit ends the reading.
class ParquetCells {
 public:
  ParquetCells() = default;
  ParquetCells(const ParquetCells&) = delete;
  ParquetCells(ParquetCells&&) = delete;
  ParquetCells& operator=(const ParquetCells&) = delete;
  ParquetCells& operator=(ParquetCells&&) = delete;
  virtual ~ParquetCells() = default;

  /// Takes the next cell or element if it is null.
  virtual bool take_missing(bool wants_text) = 0;
  /// Valid until the next call.
  virtual std::string_view text() = 0;
  virtual std::int64_t integer(std::int64_t least, std::int64_t most) = 0;
  virtual std::uint64_t natural(std::uint64_t most) = 0;
  virtual void real(float& value) = 0;
  virtual void real(double& value) = 0;
  virtual bool boolean() = 0;
  /// `read` takes one element of the list each time.
  void for_each_in_list(const auto& read) {
    for (bool more = begin_list(); more; more = continue_list()) read();
  }

 private:
  /// Each says whether an element follows. The list is over once one has said no.
  virtual bool begin_list() = 0;
  virtual bool continue_list() = 0;
};

/// Is shown the columns once for each row, and whether to keep the row or only to check it.
using ParquetVisitor = FunctionRef<void(ParquetCells* const*, bool)>;
using ParquetRowSource = Closure<void(const Task&, ParquetVisitor)>;
using WriteParquetRows = Closure<void(Task&, ParquetWriter&)>;

ParquetRowSource parquet_source(const std::string& path, Columns columns);
/// `types` has an entry with no name for each of `columns`.
void save_parquet_parts(const NodePointer& node, const std::string& folder, const Columns& columns,
                        std::vector<ParquetColumn> types, WriteParquetRows write);

/// Integers take the narrowest of Spark's own types that holds them all, if one does.
template <class T>
void add_parquet_types(std::vector<ParquetColumn>& types, int lists = 0) {
  using enum ParquetType;
  if constexpr (SpansColumns<T>) {
    with_field_types<T>([&]<class... Field> { (add_parquet_types<Field>(types), ...); });
  } else if constexpr (is_instance<T, std::optional> || StoredAsList<T>) {
    add_parquet_types<typename T::value_type>(types, lists + (StoredAsList<T> ? 1 : 0));
  } else if constexpr (StoredAsText<T>) {
    types.push_back({{}, text, lists});
  } else if constexpr (StoredAsReal<T>) {
    types.push_back({{}, std::same_as<T, float> ? float32 : float64, lists});
  } else {
    constexpr int bits = std::numeric_limits<T>::digits;
    types.push_back({{},
                     bits == 1   ? boolean
                     : bits < 32 ? int32
                     : bits < 64 ? int64
                                 : uint64,
                     lists});
  }
}

template <class T>
struct ReadParquet {
  static void operator()(Task& task, Sink sink, const ParquetRowSource& source) {
    Output<T> output(task, sink);
    source(task, [&](ParquetCells* const* columns, bool keep) {
      T row = read_cells<T>([&] -> ParquetCells& { return **columns++; });
      if (keep) output.push(std::move(row));
    });
    output.flush();
  }
};

template <class T>
struct WriteParquet {
  static void operator()(Task& task, ParquetWriter& out) {
    for_each_element<T>(task, 0, [&](const T& row) { write_cells(out, row); });
  }
};

template <class T>
struct ParquetRows {
  static Dataset<T> read(Context& context, const std::string& path, std::vector<std::string> names,
                         int partitions) {
    auto rows = parquet_source(path, {std::move(names), columns_of<T, true>()});
    return Dataset<T>(make_node(context, "parquet_file", partitions,
                                Stream::bind(ReadParquet<T>{}, std::move(rows))));
  }

  static void save(const NodePointer& node, const std::string& folder,
                   std::vector<std::string> names) {
    std::vector<ParquetColumn> types;
    add_parquet_types<T>(types);
    save_parquet_parts(node, folder, {std::move(names), columns_of<T, true>()}, std::move(types),
                       WriteParquetRows::bind(WriteParquet<T>{}));
  }
};

}  // namespace hibana::detail
