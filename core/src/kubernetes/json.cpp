#include "kubernetes/json.hpp"

#include <openssl/evp.h>

#include <algorithm>
#include <ranges>

namespace hibana::detail::kubernetes {
namespace {

const Json& nothing() {
  static const Json null;
  return null;
}

std::string recoded(int (*recode)(unsigned char*, const unsigned char*, int), std::string_view in) {
  std::string out((in.size() / 3 * 4) + 5, '\0');
  const int size =
      recode(reinterpret_cast<unsigned char*>(out.data()),
             reinterpret_cast<const unsigned char*>(in.data()), static_cast<int>(in.size()));
  out.resize(std::max(size, 0));
  return out;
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

std::string to_base64(std::string_view bytes) { return recoded(EVP_EncodeBlock, bytes); }

// OpenSSL gives a zero byte for each `=`.
std::string from_base64(std::string_view text) {
  const std::string bytes = recoded(EVP_DecodeBlock, text);
  return bytes.substr(0, bytes.size() - std::ranges::count(text, '='));
}

}  // namespace hibana::detail::kubernetes
