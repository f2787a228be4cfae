#pragma once

#include "cluster/manager.hpp"

namespace hibana::detail::yarn {

const ResourceManager& manager();

}  // namespace hibana::detail::yarn
