#pragma once

#include <string>

namespace hibana::ml::detail {

/// Throws `InputError` unless a model may be stored there.
void check_folder(const std::string& folder, bool overwrite);

/// Whether a warm start is from the folder being trained, on its first night.
[[nodiscard]] bool awaits_first_model(const std::string& folder, const std::string& warm_start);

}  // namespace hibana::ml::detail
