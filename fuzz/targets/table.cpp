// A folder of a table's parts, read with the options that the first one's name mentions. With
// `titles` or `items` in that name, it is read as such a list for a model.

#include <charconv>

#include "hibana/io/table_reader.hpp"
#include "hibana/ml/item_files.hpp"
#include "packing.hpp"
#include "split/moment.hpp"
#include "target.hpp"

namespace hibana::fuzz {
namespace {

TableOptions options_in(const std::string& name, const std::string& folder) {
  TableOptions options;
  if (name.contains("1252")) options.encoding = "windows-1252";
  if (name.contains("bar")) options.separator = Separator::bar;
  if (name.contains("comma")) options.decimal = DecimalMark::comma;
  if (name.contains("head")) options.header = !name.contains("nohead");
  if (name.contains("swap")) options.columns = {{"user", "2"}, {"item", "1"}};
  if (name.contains("skip")) options.rejects = folder + "_rejects";
  return options;
}

/// The library's reading of a number is the oracle for ours.
void check_cell(std::string_view text) {
  if (const auto moment = ml::detail::parse_moment(text, {}); !moment)
    expect(!moment.error().empty());
  const auto ours = parse_decimal(text);
  double theirs = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), theirs);
  if (!ours || ours->rounded || end != text.end() || error != std::errc()) return;
  expect(ours->to_double() == theirs);
  expect(parse_decimal(ours->str()).value().to_double() == theirs);
}

std::string rows_of(const TablePlan& plan, int parts) {
  std::string rows;
  for (int part = 0; part < parts; ++part) {
    IdEncoder ids;
    read_table(plan, part, parts, {.encoders = {&ids, &ids}}, [&](const TableBatch& batch) {
      for (std::size_t row = 0; row < batch.rows; ++row, rows += '\n') {
        for (const auto& [codes, numbers, texts] : batch.columns) {
          if (!codes.empty()) rows += ids.decode(codes[row]).str();
          if (!numbers.empty()) rows += numbers[row].str();
          if (!texts.empty()) rows += texts[row];
          if (!texts.empty()) check_cell(texts[row]);
          rows += '|';
        }
      }
    });
  }
  return rows;
}

void run(std::string_view input) {
  const Bundle files = compress_by_name(unpack(input));
  const std::string& name = files[0].name;
  const std::string folder = lay_out(files);
  const TableOptions options = options_in(name, folder);
  if (name.contains("titles") || name.contains("items")) {
    static const auto films = ml::Model::open(project_path("tests/ml/model/version-2"));
    std::vector<std::string> notices;
    if (name.contains("titles")) (void)read_titles(films, folder, notices, {}, options);
    if (name.contains("items")) (void)read_items(films, folder, notices, options);
    return;
  }
  static const std::vector<ColumnRequest> requests{
      {.role = "user", .names = {"user"}},
      {.role = "item", .names = {"item"}},
      {.role = "rating", .kind = CellKind::number, .names = {"rating"}, .required = false},
      {.role = "time", .kind = CellKind::text, .names = {"time"}, .required = false}};
  TablePlan plan = plan_table(folder, requests, options);
  set_bad_rows_aside(plan);
  expect_same_in_parts([&](int parts) { return rows_of(plan, parts); });
}

std::vector<std::string> make_seeds() {
  std::string text = "user,item,rating,time\n";
  for (int row = 0; row < 12; ++row) text += std::to_string(row * 97) + ",31,4.5,964982703\n";
  std::string wide = "\xff\xfe";
  for (const char c : text) wide += {c, '\0'};
  std::vector seeds{text, wide, "\xef\xbb\xbf" + text};
  for (const char* name : {"a.gz", "a.zst"}) {
    seeds.append_range(std::array{pack({{name, text}}), compress_by_name({{name, text}})[0].bytes});
  }
  // Longer than the head from which a table is planned.
  for (int row = 0; row < 220; ++row) text += "1,2,3,\n";
  seeds.push_back(text);
  return seeds;
}

}  // namespace

const Target table{"table", run, make_seeds};

}  // namespace hibana::fuzz
