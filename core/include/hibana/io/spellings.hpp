#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace hibana {

/// The forms of `text` that look the same and differ in their bytes: Unicode's NFC, which keyboards
/// give, and NFD, which some files have. They serve to find a name that matches nothing as typed.
[[nodiscard]] std::vector<std::string> other_spellings(std::string_view text);

}  // namespace hibana
