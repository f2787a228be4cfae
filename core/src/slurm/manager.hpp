#pragma once

#include "cluster/manager.hpp"

namespace hibana::detail::slurm {

const ResourceManager& manager();

}  // namespace hibana::detail::slurm
