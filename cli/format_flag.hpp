#pragma once

#include <optional>

#include "argument.hpp"
#include "output/row_format.hpp"

namespace hibana::cli {

inline Argument format_flag(std::optional<Format>& format) {
  return choice("--format", format,
                {{"table", Format::table}, {"csv", Format::csv}, {"json", Format::json}},
                "The default is table on a terminal, else csv");
}

}  // namespace hibana::cli
