#pragma once

#include <string>

#include "hibana/ids/id.hpp"
#include "hibana/io/spellings.hpp"

namespace hibana::ml::detail {

/// What `find` gives for the id as it is written or, failing that, with its accents composed or
/// decomposed.
template <class Find>
auto find_in_any_spelling(IdView id, Find find) {
  auto found = find(id);
  if (found || id.is_number()) return found;
  for (const std::string& other : other_spellings(id.text())) {
    if ((found = find(IdView(other)))) break;
  }
  return found;
}

}  // namespace hibana::ml::detail
