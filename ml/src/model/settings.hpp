#pragma once

// What a manifest records of the ratings and of each fit.

#include <nlohmann/json_fwd.hpp>

#include "model/manifest.hpp"

namespace hibana::ml::detail {

[[nodiscard]] nlohmann::json fit_to_json(const Fit& fit);
[[nodiscard]] Fit fit_from_json(const nlohmann::json& object, Part part);

[[nodiscard]] nlohmann::json summary_to_json(const RatingSummary& summary);
[[nodiscard]] RatingSummary summary_from_json(const nlohmann::json& object);

}  // namespace hibana::ml::detail
