#pragma once

#include <string>
#include <vector>

namespace hibana::detail {

struct SiteProperty {
  std::string name;
  std::string value;
  bool is_final = false;
};

/// The properties of a file such as core-site.xml, in order, with those of the files that it
/// includes. Throws `InputError`, with the file and the line.
std::vector<SiteProperty> read_site_file(const std::string& path);

}  // namespace hibana::detail
