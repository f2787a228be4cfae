// Copies pairs of texts from one format to another, by way of a checkpoint.
//
//     convert_pairs csv|json|parquet|binary FROM csv|json|parquet|binary TO
#include <hibana/hibana.hpp>

namespace {

using Pair = std::pair<std::string, std::string>;

void convert(hibana::Context& context) {
  const std::vector<std::string> columns{"from", "to"};
  const auto& words = context.arguments();
  const auto read = [&](const std::string& format, const std::string& path) {
    if (format == "csv") return context.csv_file<Pair>(path, columns);
    if (format == "json") return context.json_lines_file<Pair>(path, columns);
    if (format == "parquet") return context.parquet_file<Pair>(path, columns);
    return context.binary_file<Pair>(path);
  };
  const auto pairs = read(words.at(0), words.at(1)).checkpoint();
  const std::string& format = words.at(2);
  if (format == "csv") return pairs.save_as_csv_file(words.at(3), columns);
  if (format == "json") return pairs.save_as_json_lines_file(words.at(3), columns);
  if (format == "parquet") return pairs.save_as_parquet_file(words.at(3), columns);
  pairs.save_as_binary_file(words.at(3));
}

}  // namespace

int main(int argc, char** argv) {
  return hibana::run(argc, argv, [](hibana::Context& context) { convert(context); });
}
