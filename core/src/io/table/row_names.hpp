#pragma once

#include <cstdint>

#include "io/table/table_sample.hpp"

namespace hibana {

enum class RowNames : std::uint8_t { absent, possible, present };

/// R's `write.table` starts each row with a name that has no heading. The first of `rows` is the
/// header, which might instead lack its last heading.
[[nodiscard]] RowNames row_names_in(SampleRows rows, Separator separator);

}  // namespace hibana
