// A dataset's checkpoint is a file for each partition: its pages, each after its size in bytes.
// Only the context that wrote it reads it, so it is no storage format.

#include <fmt/format.h>

#include <filesystem>
#include <fstream>

#include "cluster/secret.hpp"
#include "driver/lineage.hpp"
#include "hibana/context.hpp"
#include "hibana/io/atomic_output.hpp"

namespace hibana::detail {
namespace {

namespace fs = std::filesystem;

// Each attempt writes a file of its own, and the driver uses the one that it hears of.
Yield write_pages(Task& task, const Paging& paging, const std::string& folder) {
  std::string name = fmt::format("{}-{}", task.partition(), random_token().substr(0, 16));
  OutputFile file(folder + "/" + name);
  paging.cut(
      task, [&](Sink into) { task.read(0, into); },
      [&](const Sheet& sheet) {
        Writer out;
        encode(out, sheet.block);
        const std::uint64_t size = out.size();
        file.write({reinterpret_cast<const char*>(&size), sizeof size});
        for (const auto& chunk : std::move(out).finish()) file.write(chunk);
      });
  file.close();
  return Yield::of(std::pair(name, fs::file_size(folder + "/" + name)));
}

using Written = std::pair<std::string, std::uintmax_t>;

void read_pages(Task& task, Sink sink, const Paging& paging, const std::string& folder,
                const std::vector<Written>& files) {
  auto [name, left] = files[task.partition()];
  std::ifstream file(folder + "/" + name, std::ios::binary);
  const auto read = [&](void* data, std::size_t size) {
    if (size > left || !file.read(static_cast<char*>(data), static_cast<std::streamsize>(size))) {
      throw JobError(fmt::format("the checkpoint {}/{} is gone or cut short", folder, name));
    }
    left -= size;
  };
  while (left > 0) {
    std::uint64_t size = 0;
    read(&size, sizeof size);
    Chunks chunks;
    for (; size > 0; size -= chunks.back().size()) {
      auto& chunk = chunks.emplace_back(std::min<std::uint64_t>(size, chunk_size), '\0');
      read(chunk.data(), chunk.size());
    }
    Reader in(std::move(chunks));
    sink(paging.replay(decode<Parcel>(in)));
  }
}

}  // namespace

void checkpoint_dataset(const NodePointer& node, const Paging& paging) {
  const std::string& chosen = context_of(*node).settings().checkpoint_dir;
  // It is never committed, so it goes with its owner or when the program is stopped.
  auto folder = std::make_shared<AtomicFolder>(
      (chosen.empty() ? fs::temp_directory_path() : fs::path(chosen)) / random_token());
  fs::permissions(folder->staging(), fs::perms::owner_all);

  std::vector<Written> files;
  run_action(node, "checkpoint", Produce::bind(fn<write_pages>, paging, folder->staging()), false,
             [&](std::vector<Parcel> result) {
               files.push_back(std::move(result.front()).take<Written>());
             });
  auto read = Stream::bind(fn<read_pages>, paging, folder->staging(), std::move(files));
  cut_lineage(*node, std::move(read), std::move(folder));
}

}  // namespace hibana::detail
