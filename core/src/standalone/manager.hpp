#pragma once

#include "cluster/manager.hpp"

namespace hibana::detail::standalone {

const ResourceManager& manager();

}  // namespace hibana::detail::standalone
