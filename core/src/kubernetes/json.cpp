#include "kubernetes/json.hpp"

#include <ranges>

namespace hibana::detail::kubernetes {
namespace {

const Json& nothing() {
  static const Json null;
  return null;
}

}  // namespace

const Json& at(const Json& object, std::string_view path) {
  const Json* place = &object;
  for (const auto key : path | std::views::split('.')) {
    const auto found = place->find(std::string_view(key));
    if (found == place->end()) return nothing();
    place = &*found;
  }
  return *place;
}

std::string text_at(const Json& object, std::string_view path) {
  const Json& value = at(object, path);
  return value.is_string() ? value.get<std::string>() : "";
}

const Json& named(const Json& list, std::string_view name) {
  for (const Json& item : list) {
    if (text_at(item, "name") == name) return item;
  }
  return nothing();
}

Json parse(std::string_view text) {
  Json parsed = Json::parse(text, nullptr, false);
  return parsed.is_discarded() ? Json() : std::move(parsed);
}

std::string dump(const Json& object) {
  return object.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace hibana::detail::kubernetes
