#pragma once

#include <string_view>

namespace hibana {

/// Whether `text` is well-formed UTF-8 with no NUL.
[[nodiscard]] bool is_utf8_text(std::string_view text);

}  // namespace hibana
