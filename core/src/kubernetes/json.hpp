#pragma once

// Reading Kubernetes' objects, in which nearly every field may be missing.

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

namespace hibana::detail::kubernetes {

using Json = nlohmann::json;

/// What lies at a path such as `status.phase`. If nothing does, null, which loops as an empty list.
const Json& at(const Json& object, std::string_view path);
/// Empty if it is missing or is no text.
std::string text_at(const Json& object, std::string_view path);
/// The item of a list that has this `name`, or null.
const Json& named(const Json& list, std::string_view name);

/// Null if the text is no JSON.
Json parse(std::string_view text);
/// Bytes that are not UTF-8 become U+FFFD.
std::string dump(const Json& object);

}  // namespace hibana::detail::kubernetes
