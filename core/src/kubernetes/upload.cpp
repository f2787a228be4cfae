#include "kubernetes/upload.hpp"

#include <openssl/evp.h>

#include <array>
#include <filesystem>
#include <memory>

#include "cluster/secret.hpp"
#include "hibana/errors.hpp"
#include "hibana/io/file_system.hpp"
#include "hibana/io/paths.hpp"
#include "kubernetes/json.hpp"
#include "storage/pieces.hpp"
#include "storage/schemes.hpp"
#include "text/base64.hpp"

namespace hibana::detail::kubernetes {
namespace {

constexpr int tag_size = 16;

unsigned char* raw(std::span<char> bytes) { return reinterpret_cast<unsigned char*>(bytes.data()); }

/// AES-256-GCM. With no `tag` it encrypts, and fills that in. With one it decrypts, and checks.
void transform(const std::string& from, const std::string& to, const std::string& key,
               std::string& tag) {
  const bool encrypting = tag.empty();
  const std::unique_ptr<EVP_CIPHER_CTX, void (*)(EVP_CIPHER_CTX*)> cipher(EVP_CIPHER_CTX_new(),
                                                                          EVP_CIPHER_CTX_free);
  const auto require = [&](int result) {
    if (result == 1) return;
    throw JobError(encrypting ? "cannot encrypt " + from : from + " has changed since its upload");
  };
  std::array<unsigned char, 32> secret{};
  const std::array<unsigned char, 12> nonce{};  // A key serves once.
  require(EVP_Digest(key.data(), key.size(), secret.data(), nullptr, EVP_sha256(), nullptr));
  require(EVP_CipherInit_ex(cipher.get(), EVP_aes_256_gcm(), nullptr, secret.data(), nonce.data(),
                            encrypting ? 1 : 0));

  const auto input = file_system_for(from).open(from);
  const auto output = file_system_for(to).create(to);
  int made = 0;
  for_each_piece(*input, [&](std::span<char> piece) {
    const int size = static_cast<int>(piece.size());
    require(EVP_CipherUpdate(cipher.get(), raw(piece), &made, raw(piece), size));
    output->write({piece.data(), piece.size()});
  });
  tag.resize(tag_size);
  if (!encrypting)
    require(EVP_CIPHER_CTX_ctrl(cipher.get(), EVP_CTRL_GCM_SET_TAG, tag_size, raw(tag)));
  std::array<char, EVP_MAX_BLOCK_LENGTH> unused{};  // GCM holds nothing back.
  require(EVP_CipherFinal_ex(cipher.get(), raw(unused), &made));
  if (encrypting)
    require(EVP_CIPHER_CTX_ctrl(cipher.get(), EVP_CTRL_GCM_GET_TAG, tag_size, raw(tag)));
  output->close();
}

}  // namespace

std::string upload(const std::string& file, const std::string& url, const Settings& settings) {
  const auto in_use = use_storage_settings(settings.services);
  const std::string key = random_token();
  std::string tag;
  file_system_for(url).make_folder(parent_of(url));
  try {
    transform(file, url, key, tag);
  } catch (...) {
    try_to_remove(url);
    throw;
  }
  return dump(
      {{"url", url}, {"key", key}, {"tag", to_base64(tag)}, {"storage", storage_for_executors()}});
}

std::string take_upload(const std::string& note) {
  const Json facts = parse(note);
  std::string tag = from_base64(text_at(facts, "tag"));
  if (tag.empty()) throw InputError("the pod's Secret names no upload");
  adopt_storage(facts["storage"].get<StorageSettings>());
  std::string file = std::filesystem::temp_directory_path() / ("hibana-" + random_token());
  transform(text_at(facts, "url"), file, text_at(facts, "key"), tag);
  try_to_remove(text_at(facts, "url"));
  return file;
}

void remove_upload(const std::string& note) {
  const Json facts = parse(note);
  if (facts.is_null()) return;
  const auto in_use = use_storage_settings(facts["storage"].get<StorageSettings>());
  try_to_remove(text_at(facts, "url"));
}

}  // namespace hibana::detail::kubernetes
