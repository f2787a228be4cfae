// A loop's folder of checkpoints. The first file is a state, which is committed as a loop does it,
// and the others are then laid over the folder. What a sound state means is up to its loop.

#include <algorithm>

#include "bundle.hpp"
#include "loop/checkpoint_files.hpp"
#include "target.hpp"

namespace hibana::fuzz {
namespace {

constexpr std::size_t checksum_size = 8;

detail::CheckpointFiles commit(const std::string& state) {
  const detail::CheckpointFiles files{.folder = lay_out({}) + "loop"};
  files.write({1, 2}, {state});
  files.commit({1, 2});
  return files;
}

void run(std::string_view input) {
  const Bundle given = unpack(input);
  const auto files = commit(given[0].bytes);
  add_files({given.begin() + 1, given.end()});
  const Bundle stored = read_folder(files.folder);
  std::vector<std::string> states;
  for (const detail::CheckpointId id : files.list()) {
    const auto chunks = files.read(id);
    if (!chunks) continue;
    Reader in(*chunks);
    std::string& state = states.emplace_back(in.remaining(), '\0');
    in.read(state.data(), state.size());
    const std::string name = std::to_string(id.stage) + '-' + std::to_string(id.number) + "/0";
    const auto file = std::ranges::find(stored, name, &File::name);
    expect(file != stored.end() && file->bytes.starts_with(state) &&
           file->bytes.size() == state.size() + checksum_size);
  }
  expect(given.size() > 1 || states == std::vector{given[0].bytes});
  if (states.empty()) throw InputError("every checkpoint is passed over");
}

std::vector<std::string> make_seeds() {
  const std::string sealed = read_folder(commit("ranks").folder).at(0).bytes;
  return {"ranks", pack({{"state", "costs"}, {"loop/1-2/0", sealed}, {"loop/1-3/0", sealed}})};
}

}  // namespace

const Target checkpoint{"checkpoint", run, make_seeds};

}  // namespace hibana::fuzz
