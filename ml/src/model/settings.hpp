#pragma once

// What a manifest records of the ratings and of each fit.

#include <nlohmann/json_fwd.hpp>

#include "model/manifest.hpp"

namespace hibana::ml::detail {

/// What is wrong with a manifest's value, on its way to `parse_manifest`, which adds the file.
struct BadSetting {
  std::string symptom;
};

/// The value of a key. The library would cast any other number, or cut it short, unchecked.
[[nodiscard]] std::uint64_t whole_number(const nlohmann::json& object, const char* key,
                                         std::uint64_t least = 0, std::uint64_t most = UINT64_MAX);

[[nodiscard]] nlohmann::json fit_to_json(const Fit& fit);
[[nodiscard]] Fit fit_from_json(const nlohmann::json& object, Part part);

[[nodiscard]] nlohmann::json summary_to_json(const RatingSummary& summary);
[[nodiscard]] RatingSummary summary_from_json(const nlohmann::json& object);

}  // namespace hibana::ml::detail
