#pragma once

// What the end of an executor's process means.

#include <string>

#include "plan/failure.hpp"

namespace hibana::detail {

Loss loss_by_signal(int signal);

/// `status` is as a shell gives it. `what` ended, such as `its pod x`, and printed `last_words`.
Loss loss_by_status(int status, const std::string& what, const std::string& last_words = {});

}  // namespace hibana::detail
