// A model's folder. A manifest that lacks its opening brace is given one, with the right checksums
// for itself and for the other files.

#include "hibana/ml/model.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "bundle.hpp"
#include "hibana/serial/hash.hpp"
#include "model/stored_model.hpp"
#include "raw_bytes.hpp"
#include "target.hpp"

namespace hibana::fuzz {
namespace {

using ml::detail::file::checksums;
using ml::detail::file::manifest;

/// No input is longer than a block.
Bundle seal(Bundle files) {
  const auto found = std::ranges::find(files, manifest, &File::name);
  if (found == files.end() || found->bytes.starts_with('{')) return files;
  std::string records;
  std::string blocks;
  for (const auto& [name, bytes] : files) {
    const std::uint64_t checksum = bytes.empty() ? 0 : hash_bytes(bytes);
    records += fmt::format(R"("{}":{{"bytes":{},"checksum":"{:016x}","first_block":{}}},)", name,
                           bytes.size(), checksum, blocks.size() / sizeof checksum);
    blocks += bytes_of(hash_bytes(bytes, checksum));
  }
  const std::string rest =
      fmt::format(R"("files":{{{}"{}":{{"bytes":{},"checksum":"{:016x}"}}}},{})", records,
                  checksums, blocks.size(), hash_bytes(blocks), found->bytes);
  found->bytes = fmt::format("{{\n  \"checksum\": \"{:016x}\",\n{}", hash_bytes(rest), rest);
  files.push_back({checksums, blocks});
  return files;
}

void run(std::string_view input) {
  const auto model = ml::Model::open(lay_out(seal(unpack(input))));
  std::vector<Id> users{"nobody"};
  std::vector<Id> items;
  for (std::uint32_t row = 0; row < std::min(model.summary().users, 5U); ++row) {
    users.emplace_back(model.user(row));
  }
  for (std::uint32_t row = 0; row < std::min(model.summary().items, 3U); ++row) {
    items.emplace_back(model.item(row));
  }
  items.resize(3);

  Uses use;
  const ml::History newcomer{"new", {{items[0]}, {items[1], 1}, {items[0]}}};
  use([&] { expect(model.recommend(users, 2).size() <= 2 * users.size()); });
  use([&] { (void)model.recommend(users.back(), 2, {.allow = items, .deny = {items[0]}}); });
  use([&] { (void)model.recommend(newcomer, 2); });
  use([&] { (void)model.predict(newcomer, items[2]); });
  use([&] { (void)model.explain(newcomer, items[2]); });
  for (const Id& user : users) use([&] { (void)model.predict(user, items[0]); });
  use([&] { (void)model.similar(items, 2); });
  use([&] { (void)model.audience(items, 2); });
  if (model.stored().seen_values) {
    use([&] { (void)model.explain(users.back(), items[0]); });
    use([&] { (void)model.predict({users.back(), {{items[1]}}}, items[0]); });
  }
  use([&] { (void)model.factors(ml::Method::explicit_als); });
  use([&] { model.verify(); });
  use.finish();
}

std::vector<std::string> make_seeds() {
  std::vector<std::string> seeds;
  for (const char* folder : {"tests/ml/model/version-1", "tests/ml/model/version-2"}) {
    Bundle files = read_folder(project_path(folder));
    seeds.push_back(pack(files));
    std::erase_if(files, [](const File& file) { return file.name == checksums; });
    std::string& text = std::ranges::find(files, manifest, &File::name)->bytes;
    text.erase(0, text.find("\"fits\""));
    std::erase_if(text, [](char c) { return c == ' ' || c == '\n'; });
    seeds.push_back(pack(files));
  }
  return seeds;
}

}  // namespace

const Target model{"model", run, make_seeds};

}  // namespace hibana::fuzz
