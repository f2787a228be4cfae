// `json_lines_file` if the first file's name has `json` in it, and else `csv_file`, with the
// options that the name mentions.

#include "hibana/context.hpp"
#include "packing.hpp"
#include "target.hpp"

namespace hibana::fuzz {
namespace {

struct Flat {
  std::string name;
  std::optional<std::int32_t> count;
  std::optional<double> share;
  std::optional<bool> flag;
};

using Nested =
    std::pair<Flat, std::optional<std::vector<std::vector<std::optional<std::uint8_t>>>>>;

/// As bytes, in which one NaN equals another.
template <class Row>
std::string text_of(const Dataset<Row>& rows) {
  Writer out;
  encode(out, rows.collect());
  std::string text;
  for (const std::string& chunk : std::move(out).finish()) text += chunk;
  return text;
}

void run(std::string_view input) {
  const Bundle files = compress_by_name(unpack(input));
  const std::string& name = files[0].name;
  const std::string folder = lay_out(files);
  const CsvOptions options{.separator = name.contains("tab") ? '\t' : '\0',
                           .header = !name.contains("bare"),
                           .encoding = name.contains("1252") ? "windows-1252" : "",
                           .decimal_comma = name.contains("comma")};
  expect_same_in_parts([&](int parts) {
    if (name.contains("json")) {
      return text_of(context().json_lines_file<Nested>(folder, {"a", "b", "c", "d", "e"}, parts));
    }
    return text_of(context().csv_file<Flat>(folder, {"a", "b", "c", "d"}, parts, options));
  });
}

}  // namespace

const Target rows{"rows", run};

}  // namespace hibana::fuzz
