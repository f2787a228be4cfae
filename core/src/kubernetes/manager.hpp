#pragma once

#include "cluster/manager.hpp"

namespace hibana::detail::kubernetes {

const ResourceManager& manager();

}  // namespace hibana::detail::kubernetes
