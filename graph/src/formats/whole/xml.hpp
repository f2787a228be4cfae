#pragma once

#include <ranges>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "formats/lines.hpp"

namespace hibana::graph {

struct XmlElement {
  Place place;
  std::string name;  ///< Without a namespace prefix.
  std::vector<std::pair<std::string, std::string>> attributes = {};
  std::string text = {};  ///< Its own, without blanks around it.
  std::vector<XmlElement> children = {};

  /// Empty if there is none.
  [[nodiscard]] std::string_view attribute(std::string_view wanted) const;
  /// The first with this name, or else an empty element.
  [[nodiscard]] const XmlElement& child(std::string_view wanted) const;
  [[nodiscard]] auto all(std::string_view wanted) const {
    return children | std::views::filter([wanted](const auto& one) { return one.name == wanted; });
  }
};

/// The root of the first file, in UTF-8. Nothing outside the file is read.
[[nodiscard]] XmlElement parse_xml(const TextSource& text);

}  // namespace hibana::graph
