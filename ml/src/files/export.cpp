#include "hibana/ml/export.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>

#include "hibana/io/atomic_output.hpp"
#include "hibana/io/escape.hpp"
#include "hibana/io/file_system.hpp"
#include "hibana/io/parquet_writer.hpp"
#include "hibana/io/paths.hpp"
#include "hibana/io/standard_csv.hpp"
#include "model/stored_model.hpp"
#include "ratings/sparse_rows.hpp"

namespace hibana::ml {
namespace {

using detail::Part;
using detail::StoredIds;

/// One file: a side's ids, or its factors in one fit.
struct Sheet {
  std::optional<Part> part;
  bool of_items = false;
  ExportFormat format = ExportFormat::csv;

  [[nodiscard]] std::string name() const {
    const char* fit = !part ? "" : *part == detail::implicit_part ? "implicit-" : "explicit-";
    constexpr std::array endings = {"csv", "npy", "parquet"};
    return fmt::format("{}{}.{}", fit, of_items ? "items" : "users",
                       endings.at(std::to_underlying(format)));
  }
  [[nodiscard]] const StoredIds& ids(const Model& model) const {
    return of_items ? model.stored().items : model.stored().users;
  }
  [[nodiscard]] const detail::StoredFactors& factors(const Model& model) const {
    return *model.stored().factors[*part];
  }
  void read_numbers(const Model& model, std::size_t row, std::vector<float>& numbers) const {
    if (!part) return;
    const auto& [fit, users, items, offset] = factors(model);
    numbers.assign_range(std::span((of_items ? items : users)[row], detail::columns_of(fit)));
    if (of_items) numbers.back() += offset;
  }
};

std::vector<Sheet> possible_sheets(ExportFormat format) {
  std::vector<Sheet> sheets;
  for (const auto part :
       {std::optional<Part>(), {detail::implicit_part}, {detail::explicit_part}}) {
    for (const bool of_items : {false, true}) sheets.push_back({part, of_items, format});
  }
  return sheets;
}

void check_folder(const std::string& folder, bool overwrite) {
  if (!is_folder(folder)) return;
  auto sheets = possible_sheets(ExportFormat::csv);
  sheets.append_range(possible_sheets(ExportFormat::npy));
  sheets.append_range(possible_sheets(ExportFormat::parquet));
  std::string found;
  bool has_factors = false;
  const auto refuse = [&] {
    throw InputError(fmt::format("{}: holds \"{}\", which is no part of an export; {}", folder,
                                 found, "choose another folder"));
  };
  for (const FileFacts& entry : entries_of(folder)) {
    found = base_name(entry.path);
    const auto sheet = std::ranges::find(sheets, found, &Sheet::name);
    if (entry.folder || entry.device || sheet == sheets.end()) refuse();
    has_factors |= sheet->part.has_value();
  }
  if (found.empty()) return;
  if (!has_factors) refuse();  // Anybody may have a users.csv.
  if (!overwrite) throw InputError(folder + ": is not empty; replace it with --overwrite");
}

std::u32string characters_of(IdView id) {
  return boost::locale::conv::utf_to_utf<char32_t>(id.str());
}

/// Version 1.0 of NumPy's format, whose data start at a multiple of 64 bytes.
std::string npy_header(const std::string& type, const std::string& shape) {
  std::string header("\x93NUMPY\x01\0\0\0", 10);
  header += fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({})}}", type, shape);
  header.append(63 - (header.size() % 64), ' ') += '\n';
  header[8] = static_cast<char>(header.size() - 10);
  return header;
}

std::string header_of(const Model& model, const Sheet& sheet, std::size_t longest_id) {
  const std::uint32_t rows = sheet.ids(model).size();
  if (sheet.format == ExportFormat::npy) {
    if (!sheet.part) return npy_header(fmt::format("<U{}", longest_id), fmt::format("{},", rows));
    return npy_header("<f4",
                      fmt::format("{}, {}", rows, detail::columns_of(sheet.factors(model).fit)));
  }
  std::string header = sheet.of_items ? "item" : "user";
  for (int k = 1; sheet.part && k <= sheet.factors(model).fit.rank; ++k) {
    header += fmt::format(",f{}", k);
  }
  if (sheet.part == detail::explicit_part) header += sheet.of_items ? ",one,bias" : ",bias,one";
  return header + '\n';
}

void append_bytes(std::string& out, const auto& elements) {
  out.append(reinterpret_cast<const char*>(elements.data()), std::span(elements).size_bytes());
}

std::vector<std::string> encode_part(int part, int parts, const Model& model, const Sheet& sheet,
                                     std::size_t longest_id) {
  const StoredIds& ids = sheet.ids(model);
  const auto [first, end] = detail::nth_run(ids.size(), part, parts);
  std::vector<std::string> pieces(1);
  std::string& out = pieces.front();
  std::vector<float> numbers;
  for (std::size_t row = first; row < end; ++row) {
    sheet.read_numbers(model, row, numbers);
    if (sheet.format == ExportFormat::csv) {
      out += escape_for_csv(ids[row].str());
      for (const float number : numbers) {
        std::array<char, 32> cell;
        out.append(cell.data(), fmt::format_to(cell.data(), FMT_COMPILE(",{}"), number));
      }
      out += '\n';
    } else if (sheet.part) {
      append_bytes(out, numbers);
    } else {
      std::u32string id = characters_of(ids[row]);
      id.resize(longest_id);
      append_bytes(out, id);
    }
  }
  return pieces;
}

void write_sheet(Context& context, const Model& model, const Sheet& sheet, OutputFile& file) {
  const StoredIds& ids = sheet.ids(model);
  std::size_t longest_id = 1;
  if (sheet.format == ExportFormat::npy && !sheet.part) {
    for (std::uint32_t row = 0; row < ids.size(); ++row) {
      longest_id = std::max(longest_id, characters_of(ids[row]).size());
    }
  }
  StandardCsv csv([&](std::string_view rows) { file.write(rows); });
  const auto write = [&](std::string_view bytes) {
    sheet.format == ExportFormat::csv ? csv.write(bytes) : file.write(bytes);
  };
  write(header_of(model, sheet, longest_id));
  constexpr std::size_t cells_a_part = 1 << 18;
  const std::size_t cells = sheet.part ? detail::columns_of(sheet.factors(model).fit) : longest_id;
  const auto parts = static_cast<int>(1 + (ids.size() * cells / cells_a_part));
  context.generate(parts, fn<encode_part>, parts, model, sheet, longest_id)
      .for_each_partition([&](const std::vector<std::string>& pieces) {
        for (const std::string& piece : pieces) write(piece);
      });
  csv.finish();
}

/// The factors are one list, as in the `userFactors` and `itemFactors` of Spark's model.
void write_parquet(const Model& model, const Sheet& sheet, OutputFile& file) {
  std::vector<ParquetColumn> columns = {{sheet.of_items ? "item" : "user", ParquetType::text}};
  if (sheet.part) columns.push_back({"features", ParquetType::float32, 1});
  ParquetWriter out(std::move(columns), [&](std::string_view bytes) { file.write(bytes); });
  const StoredIds& ids = sheet.ids(model);
  std::vector<float> numbers;
  for (std::uint32_t row = 0; row < ids.size(); ++row) {
    out.text(ids[row].str());
    if (!sheet.part) continue;
    sheet.read_numbers(model, row, numbers);
    out.begin_list();
    for (const float number : numbers) out.real(number);
    out.end_list();
  }
  out.finish();
}

}  // namespace

std::vector<ExportedFile> export_model(Context& context, const Model& model,
                                       const std::string& folder, const ExportOptions& options) {
  check_folder(folder, options.overwrite);
  model.verify();
  AtomicFolder output(folder, IfExists::replace);
  std::vector<ExportedFile> files;
  for (const Sheet& sheet : possible_sheets(options.format)) {
    if (sheet.part && !model.stored().factors[*sheet.part]) continue;
    OutputFile file(output.staging() + '/' + sheet.name(), folder + '/' + sheet.name());
    if (sheet.format == ExportFormat::parquet) {
      write_parquet(model, sheet, file);
    } else {
      write_sheet(context, model, sheet, file);
    }
    file.close();
    files.push_back({sheet.name(), sheet.ids(model).size()});
  }
  check_folder(folder, options.overwrite);  // Something else may have used the folder meanwhile.
  output.commit();
  return files;
}

}  // namespace hibana::ml
