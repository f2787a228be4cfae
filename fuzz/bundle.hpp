#pragma once

// One input as a folder of files. A line `@@ NAME` starts each, and the line break before the next
// such line is no part of it. An input that starts otherwise begins with a file named `input`.

#include <string>
#include <string_view>
#include <vector>

namespace hibana::fuzz {

struct File {
  std::string name;
  std::string bytes;
};

using Bundle = std::vector<File>;

/// Never empty. A name that could lead out of its folder is an `InputError`.
[[nodiscard]] Bundle unpack(std::string_view input);
[[nodiscard]] std::string pack(const Bundle& files);

/// The files under a folder, if it exists, in the order of their names.
[[nodiscard]] Bundle read_folder(const std::string& folder);

/// Makes these the only files of the process's scratch folder, whose path it returns with a final
/// `/`.
std::string lay_out(const Bundle& files);
/// Adds to what is laid out.
void add_files(const Bundle& files);

}  // namespace hibana::fuzz
