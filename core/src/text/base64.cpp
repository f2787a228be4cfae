#include "text/base64.hpp"

#include <openssl/evp.h>

#include <algorithm>

namespace hibana::detail {
namespace {

std::string recoded(int (*recode)(unsigned char*, const unsigned char*, int), std::string_view in) {
  std::string out((in.size() / 3 * 4) + 5, '\0');
  const int size =
      recode(reinterpret_cast<unsigned char*>(out.data()),
             reinterpret_cast<const unsigned char*>(in.data()), static_cast<int>(in.size()));
  out.resize(std::max(size, 0));
  return out;
}

}  // namespace

std::string to_base64(std::string_view bytes) { return recoded(EVP_EncodeBlock, bytes); }

// OpenSSL gives a zero byte for each `=`.
std::string from_base64(std::string_view text) {
  const std::string bytes = recoded(EVP_DecodeBlock, text);
  return bytes.substr(0, bytes.size() - std::ranges::count(text, '='));
}

}  // namespace hibana::detail
