#pragma once

#include "hibana/console.hpp"

namespace hibana::cli {

/// The command's standard error.
inline Console& console() {
  static Console only({.prefix = "hibana: ", .notice_kind = "note"});
  return only;
}

}  // namespace hibana::cli
