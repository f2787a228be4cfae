#pragma once

#include <string>
#include <string_view>

namespace hibana::graph {

/// The text with UTF-8 for each reference such as `&#246;` or `&ouml;`. GML has the names of XML
/// and of ISO 8859-1. Anything else stays as it is.
[[nodiscard]] std::string decode_references(std::string_view text);

}  // namespace hibana::graph
