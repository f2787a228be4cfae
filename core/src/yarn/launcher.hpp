#pragma once

#include <memory>

#include "cluster/manager.hpp"

namespace hibana::detail::yarn {

/// A driver of cluster mode uses its own application. Any other submits one, or throws
/// `InputError` if YARN could never run it.
std::unique_ptr<Launcher> make_launcher(const Settings& settings, const Master& master,
                                        const std::string& staging,
                                        FunctionRef<void(std::string)> notify);

}  // namespace hibana::detail::yarn
