// Every attempt of a task writes a draft under a name of its own, and the driver moves the one
// whose result it took. Drafts lie in a hidden folder that is never committed, so an attempt that
// lingers can reach nothing that is kept; once that folder is gone, it cannot make a file at all.
// On a store that cannot rename, each attempt that ends writes the whole part, in one step.
#include "hibana/files/parts.hpp"

#include <fmt/format.h>
#include <optional>

#include "files/draft.hpp"
#include "hibana/errors.hpp"
#include "hibana/io/atomic_output.hpp"
#include "hibana/io/file_system.hpp"

namespace hibana::detail {
namespace {

/// All of a folder's names have one length, so that they sort as their numbers do.
std::string part_name(int part, int parts) {
  return fmt::format("/part-{:0{}}", part, fmt::formatted_size("{:05}", parts - 1));
}

Yield draft_part(Task& task, const WritePart& write, const std::string& drafts,
                 const std::string& folder, const std::string& ending) {
  const std::string part = part_name(task.partition(), task.partitions()) + ending;
  return Yield::of(write_draft(drafts + part, folder + part, [&](OutputFile& file) {
    write(task, [&](std::string_view bytes) { file.write(bytes); });
  }));
}

}  // namespace

void save_parts(const NodePointer& node, std::string name, const std::string& folder,
                WritePart write) {
  save_parts(node, std::move(name), folder, std::move(write), "");
}

void save_parts(const NodePointer& node, std::string name, const std::string& folder,
                WritePart write, const std::string& ending) {
  AtomicFolder output(folder);
  FileSystem& storage = file_system_for(folder);
  std::optional<AtomicFolder> drafts;
  if (storage.renames()) drafts.emplace(folder);
  int next = 0;
  const auto take = [&](std::vector<Parcel> result) {
    const auto draft = std::move(result.at(0)).take<std::string>();
    const std::string part = part_name(next++, partitions_of(*node)) + ending;
    if (drafts && !storage.rename(draft, output.staging() + part)) {
      throw JobError(folder + part + ": cannot write: it exists already");
    }
  };
  run_action(node, std::move(name),
             Produce::bind(fn<draft_part>, std::move(write), (drafts ? *drafts : output).staging(),
                           folder, ending),
             false, take);
  OutputFile(output.staging() + "/_SUCCESS", folder + "/_SUCCESS").close();
  output.commit();
}

}  // namespace hibana::detail
