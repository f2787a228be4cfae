#pragma once

#include <string>
#include <vector>

#include "hibana/properties.hpp"

namespace hibana::detail {

struct PlacedProperty {
  Property property;
  std::string place;  ///< `FILE:LINE: `, to begin a message. Empty if it came from no file.
};

/// Reads Java's format of properties, as Spark does: in UTF-8, and with values trimmed.
std::vector<PlacedProperty> read_properties(const std::string& path);

/// Where Spark would find `spark-defaults.conf`, or empty if there is none.
std::string default_properties_file();

}  // namespace hibana::detail
