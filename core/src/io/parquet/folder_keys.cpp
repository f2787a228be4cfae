#include "io/parquet/folder_keys.hpp"

#include <algorithm>
#include <charconv>

#include "hibana/io/paths.hpp"

namespace hibana::detail {
namespace {

std::string without_percent_codes(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    unsigned char byte = 0;
    const bool coded = text[0] == '%' && text.size() >= 3 &&
                       std::from_chars(&text[1], text.data() + 3, byte, 16).ptr == text.data() + 3;
    plain += coded ? static_cast<char>(byte) : text[0];
    text.remove_prefix(coded ? 3 : 1);
  }
  return plain;
}

bool is_given(const TextSource& source, const std::string& folder) {
  const std::string start = folder + '/';
  return (source.name + '/').starts_with(start) &&
         std::ranges::all_of(source.files,
                             [&](const TextFile& file) { return file.name.starts_with(start); });
}

}  // namespace

std::vector<FolderKey> folder_keys(const TextSource& source, const TextFile& file) {
  std::vector<FolderKey> keys;
  for (auto folder = parent_of(file.name); is_key_folder(folder) && !is_given(source, folder);
       folder = parent_of(folder)) {
    const std::string name = base_name(folder);
    const std::size_t sign = name.find('=');
    FolderKey key{without_percent_codes(name.substr(0, sign)), std::nullopt};
    if (const auto value = name.substr(sign + 1); value != "__HIVE_DEFAULT_PARTITION__") {
      key.value = without_percent_codes(value);
    }
    keys.insert(keys.begin(), std::move(key));
  }
  return keys;
}

}  // namespace hibana::detail
