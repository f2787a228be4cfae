#pragma once

// Where planning left a file's escape open, each row is read in the way that makes sense of it.
// That leaves one case, a field such as `"a,\\b"`, for which the whole file is asked when one comes
// up.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "hibana/io/backslashes.hpp"
#include "io/quoting.hpp"

namespace hibana {

class BackslashPairs {
 public:
  /// Leaves them as they are.
  BackslashPairs() = default;
  /// `cure` names the option that settles a doubt.
  BackslashPairs(const TextFile& file, std::uint64_t longest_line, std::string_view cure = {})
      : file_(file.backslash_escapes ? nullptr : &file), longest_line_(longest_line), cure_(cure) {}

  /// As `quoting.unescape`. If the field is `needed` and the file leaves it in doubt, throws an
  /// `InputError`.
  [[nodiscard]] std::string_view unescape(const Quoting& quoting, std::string_view quoted,
                                          bool backslash, std::string& buffer, bool needed) {
    if (file_ != nullptr && are_escapes(quoting, quoted, needed)) {
      return Quoting{.escape = Escape::backslash}.unescape(quoted, true, buffer);
    }
    return quoting.unescape(quoted, backslash, buffer);
  }

  /// A row in standard CSV, so that it means the same in any file. Valid until the next call.
  [[nodiscard]] std::string_view in_standard_form(const Quoting& quoting, std::string_view row);

 private:
  bool are_escapes(const Quoting& quoting, std::string_view quoted, bool needed);

  const TextFile* file_ = nullptr;
  std::uint64_t longest_line_ = 0;
  std::string_view cure_;
  std::optional<BackslashEvidence> evidence_;
  std::string respelled_;
};

}  // namespace hibana
