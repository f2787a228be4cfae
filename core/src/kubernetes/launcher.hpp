#pragma once

#include <memory>
#include <string>

#include "cluster/launcher.hpp"
#include "driver/master.hpp"
#include "hibana/function_ref.hpp"

namespace hibana::detail::kubernetes {

/// Runs each executor in a pod. Throws `InputError` if the cluster could never run them.
std::unique_ptr<Launcher> make_launcher(const Settings& settings, const Master& master,
                                        FunctionRef<void(std::string)> notify);

}  // namespace hibana::detail::kubernetes
