#include "rpc/access.hpp"

#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/pem.h>
#include <openssl/x509.h>

#include <memory>

#include "cluster/secret.hpp"
#include "hibana/errors.hpp"

namespace hibana::detail {
namespace {

void check(bool succeeded) {
  if (succeeded) return;
  const char* reason = ERR_reason_error_string(ERR_get_error());
  throw JobError(std::string("cannot make a TLS certificate: ") +
                 (reason != nullptr ? reason : "OpenSSL gives no reason"));
}

template <class T, class Free>
std::unique_ptr<T, Free> owned(T* made, Free free) {
  check(made != nullptr);
  return {made, free};
}

template <class Write>
std::string pem_of(Write write) {
  const auto buffer = owned(BIO_new(BIO_s_mem()), BIO_free);
  check(write(buffer.get()) == 1);
  char* text = nullptr;
  const auto size = BIO_get_mem_data(buffer.get(), &text);
  return {text, static_cast<std::size_t>(size)};
}

void sign_for_itself(X509* certificate, EVP_PKEY* key) {
  // The key dies with the application, so the dates need only cover hosts whose clocks are wrong.
  constexpr int days = 3650;
  X509_NAME* name = X509_get_subject_name(certificate);
  const auto* text = reinterpret_cast<const unsigned char*>(certified_name);
  check(X509_NAME_add_entry_by_txt(name, "CN", MBSTRING_ASC, text, -1, -1, 0) == 1);
  check(X509_set_issuer_name(certificate, name) == 1);
  check(X509_time_adj_ex(X509_getm_notBefore(certificate), -days, 0, nullptr) != nullptr);
  check(X509_time_adj_ex(X509_getm_notAfter(certificate), days, 0, nullptr) != nullptr);
  check(X509_set_pubkey(certificate, key) == 1);
  check(X509_sign(certificate, key, EVP_sha256()) > 0);
}

}  // namespace

Access new_loopback_access() { return {.secret = random_token()}; }

Access new_network_access(double patience) {
  const auto key = owned(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"), EVP_PKEY_free);
  const auto certificate = owned(X509_new(), X509_free);
  sign_for_itself(certificate.get(), key.get());
  return {
      .secret = random_token(),
      .certificate = pem_of([&](BIO* out) { return PEM_write_bio_X509(out, certificate.get()); }),
      .private_key = pem_of([&](BIO* out) {
        return PEM_write_bio_PrivateKey(out, key.get(), nullptr, nullptr, 0, nullptr, nullptr);
      }),
      .patience = patience};
}

}  // namespace hibana::detail
