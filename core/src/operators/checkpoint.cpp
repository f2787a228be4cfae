// A dataset's checkpoint is a file for each partition: its pages, each after its size in bytes.
// Only the context that wrote it reads it, so it is no storage format.

#include "hibana/operators/checkpoint.hpp"

#include <fmt/format.h>

#include <functional>

#include "cluster/secret.hpp"
#include "driver/driver.hpp"
#include "driver/lineage.hpp"
#include "files/draft.hpp"
#include "hibana/context.hpp"
#include "hibana/io/atomic_output.hpp"
#include "hibana/io/file_system.hpp"
#include "hibana/io/paths.hpp"
#include "io/input_file.hpp"
#include "io/input_meter.hpp"
#include "io/read_chunks.hpp"

namespace hibana::detail {
namespace {

struct Written {
  std::string path;
  std::uint64_t size = 0;
  std::uint64_t hash = 0;
};

Yield write_pages(Task& task, const Paging& paging, const std::string& folder) {
  Written written;
  // No two attempts may share a name, for the size and the hash are those of one.
  const std::string stem =
      fmt::format("{}/{}-{}", folder, task.partition(), random_token().substr(0, 8));
  written.path = write_draft(stem, stem, [&](OutputFile& file) {
    const auto write = [&](std::string_view bytes) {
      file.write(bytes);
      written.size += bytes.size();
      written.hash = hash_bytes(bytes, written.hash);
    };
    paging.cut(
        task, [&](Sink into) { task.read(0, into); },
        [&](const Sheet& sheet) {
          Writer out;
          encode(out, sheet.block);
          const std::uint64_t size = out.size();
          write({reinterpret_cast<const char*>(&size), sizeof size});
          for (const auto& chunk : std::move(out).finish()) write(chunk);
        });
  });
  return Yield::of(std::move(written));
}

/// Any fault of the file is the job's, and none of its input's.
auto blaming(const Written& written, auto read) try { return read(); } catch (const InputError&) {
  throw JobError(fmt::format("the checkpoint {} is gone or cut short", written.path));
}

/// The page at `offset`, which it moves past.
Chunks read_page(const InputFile& file, const Written& written, std::uint64_t& offset) {
  std::uint64_t size = 0;
  file.fill(offset, {reinterpret_cast<char*>(&size), sizeof size});
  offset += sizeof size;
  if (size > written.size - offset) throw InputError("a page passes the end");
  count_input(sizeof size + size);
  return read_chunks(std::exchange(offset, offset + size), size,
                     std::bind_front(&InputFile::fill, &file));
}

void read_pages(Task& task, Sink sink, const Paging& paging, const std::vector<Written>& files) {
  const Written& written = files[task.partition()];
  if (written.size == 0) return;
  const InputFile file = blaming(written, [&] { return InputFile(written.path, written.path); });
  expect_input(written.size);
  for (std::uint64_t offset = 0; offset < written.size;) {
    Reader in(blaming(written, [&] { return read_page(file, written, offset); }));
    sink(paging.replay(decode<Parcel>(in)));
  }
}

}  // namespace

void checkpoint_dataset(const NodePointer& node, const Paging& paging) {
  const Context& context = context_of(*node);
  const std::string& chosen = context.settings().checkpoint_dir;
  checkpoint_in(chosen.empty() ? context.driver()->temporary_folder() : chosen, node, paging);
}

std::string checkpoint_in(const std::string& parent, const NodePointer& node,
                          const Paging& paging) {
  if (lineage_is_cut(*node)) return {};
  // It is never committed, so it goes with its owner or when the program is stopped.
  auto folder = std::make_shared<AtomicFolder>(join_path(parent, random_token()));
  file_system_for(parent).make_private(folder->staging());

  std::vector<Written> files;
  std::uint64_t contents = 0;
  run_action(node, "checkpoint", Produce::bind(fn<write_pages>, paging, folder->staging()), false,
             [&](std::vector<Parcel> result) {
               files.push_back(std::move(result.front()).take<Written>());
               contents = mix(contents) + files.back().hash;
             });
  auto read = Stream::bind(fn<read_pages>, paging, std::move(files));
  cut_lineage(*node, std::move(read), folder, contents);
  return folder->staging();
}

}  // namespace hibana::detail
