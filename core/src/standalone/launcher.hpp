#pragma once

#include <memory>
#include <string>

#include "cluster/launcher.hpp"
#include "driver/master.hpp"
#include "hibana/function_ref.hpp"

namespace hibana::detail::standalone {

/// Returns once workers hold room for the first executors.
std::unique_ptr<Launcher> make_launcher(const Settings& settings, const Master& master,
                                        FunctionRef<void(std::string)> notify);

}  // namespace hibana::detail::standalone
