#pragma once

// How a folder takes its place where nothing can be renamed. Once the hidden folder beside it is
// whole, one empty file is written:
//
//     TARGET/_hibana_commit/GENERATION.hibana-TOKEN
//
// From then on `entries_of` and `settled_folder` lead readers to the hidden folder. The old files
// are removed, the new ones copied, `_SUCCESS` last, and then that record and the hidden folder go.
// The next writer's record has a higher generation. It waits for this one to go, and takes over if
// its heartbeat stops for long. That is a file beside the record, `beat.hibana-TOKEN`, so that a
// late beat cannot put back a record that was taken over. No request can be called back, so a
// writer whose own may have landed too late leaves a record of generation 0, which leads nowhere.
// It learns that from `.hibana-TOKEN.overtaken`, where its successor lists what it wrote.

#include <optional>
#include <string>
#include <string_view>

#include "hibana/io/file_system.hpp"
#include "hibana/io/if_exists.hpp"

namespace hibana::detail {

inline constexpr std::string_view commit_records = "_hibana_commit";

/// The hidden folder that stands for `folder`, if a commit has begun there and not ended.
std::optional<std::string> stand_in_for(const std::string& folder);

/// Removes `staging` itself, unless that still stands for the target. Returns false, and changes
/// nothing there, if the target exists and may not be replaced.
bool commit_objects(const std::string& staging, const std::string& target, IfExists if_exists);

/// Copies all that a folder holds, `_SUCCESS` last.
void copy_folder(FileSystem& storage, const std::string& from, const std::string& to);

}  // namespace hibana::detail
