#pragma once

// `kubectl` reads YAML and merges kubeconfig files, so that Hibana need not. It calls no server.

#include <string>

#include "cluster/process.hpp"
#include "kubernetes/json.hpp"

namespace hibana::detail::kubernetes {

/// The user's kubeconfig files as `KUBECONFIG` lists them, with whole paths. Empty if none exists.
std::string kubeconfig_files();

/// What it prints, as JSON. `what` is the thing that it is to read. Throws `InputError`.
Json kubectl(const Words& arguments, const std::string& files, const std::string& what);

}  // namespace hibana::detail::kubernetes
