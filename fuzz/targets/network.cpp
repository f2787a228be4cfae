// A network in any format, with the files that lie beside it. A file named `weight` holds that
// option, and those named `demands`, `pairs`, `vertices` and `costs` are read against the network.

#include <algorithm>

#include "atlas_uses.hpp"
#include "hibana/graph/atlas/changes.hpp"
#include "hibana/graph/atlas/load.hpp"
#include "hibana/graph/routes/vertex_lists.hpp"
#include "packing.hpp"
#include "target.hpp"

namespace hibana::fuzz {
namespace {

using namespace graph;

void read_against(const Atlas& atlas, const std::string& folder, const std::string& name) {
  const std::string path = folder + name;
  Notices notices;
  if (name == "demands") {
    for (const auto [from, to, volume] : load_demands(path, atlas, notices)) {
      expect(from < atlas.vertex_count() && to < atlas.vertex_count() && volume >= 0);
    }
  } else if (name == "pairs") {
    (void)load_pairs(path, atlas, notices);
  } else if (name == "vertices") {
    for (const VertexId vertex : load_vertices(path, atlas)) expect(vertex < atlas.vertex_count());
  } else if (name == "costs") {
    Atlas changed = atlas;
    set_costs(changed, load_link_costs(path, atlas, notices), notices);
    use_atlas(std::move(changed));
  }
}

bool may_be_slow(std::string_view text) {
  for (std::uint64_t number = 0; const char c : std::string(text) + ' ') {
    const bool digit = c >= '0' && c <= '9';
    if (!digit && is_slow_to_declare(number)) return true;
    number = digit ? (10 * number) + (c - '0') : 0;
  }
  return false;
}

void run(std::string_view input) {
  const Bundle files = unpack(input);
  if (may_be_slow(files[0].bytes)) return;
  const std::string folder = lay_out(compress_by_name(files));
  AtlasOptions options{.assume_directed = true};
  const auto weight = std::ranges::find(files, "weight", &File::name);
  if (weight != files.end()) options.weight = weight->bytes;
  Notices notices;
  const Atlas atlas = load_atlas(folder + files[0].name, options, notices);

  Uses use;
  use([&] { use_atlas(atlas); });
  for (const File& file : files) use([&] { read_against(atlas, folder, file.name); });
  use.finish();
}

}  // namespace

const Target network{"network", run};

}  // namespace hibana::fuzz
