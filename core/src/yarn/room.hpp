#pragma once

#include <optional>

#include "driver/master.hpp"
#include "yarn/rest.hpp"

namespace hibana::detail::yarn {

/// The application master's container, which in cluster mode holds a driver too.
Share master_container(std::optional<Share> driver);

/// Throws `InputError`, with the figures, if the cluster could never run all of it at once.
void require_room(const Offer& offer, const Settings& settings, const Master& master,
                  std::optional<Share> driver);

}  // namespace hibana::detail::yarn
