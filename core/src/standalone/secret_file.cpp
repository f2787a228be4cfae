#include "standalone/secret_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <filesystem>
#include <fstream>

#include "cluster/descriptor.hpp"
#include "cluster/staging.hpp"

namespace hibana::detail::standalone {
namespace {

/// Dropping a call to a master costs nothing, so a silent one is soon given up.
constexpr double patience_seconds = 5;

/// Empty if there is no such block.
std::string pem_block(const std::string& text, std::string_view kind) {
  const std::string last = fmt::format("-----END {}-----", kind);
  const auto start = text.find(fmt::format("-----BEGIN {}-----", kind));
  const auto end = text.find(last, start);
  return end == text.npos ? "" : text.substr(start, end - start) + last + '\n';
}

}  // namespace

std::string secret_file() {
  const std::string named = variable(secret_variable);
  if (named.empty()) return state_folder() + "/cluster-secret";
  return std::filesystem::absolute(named);
}

bool make_secret_file(const std::string& path) {
  std::error_code shown_by_open;
  create_directories(std::filesystem::path(path).parent_path(), shown_by_open);
  const int made = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (made < 0 && errno == EEXIST) return false;
  const Descriptor file(made, path);
  const Access access = new_network_access(patience_seconds);
  const std::string text = access.secret + '\n' + access.certificate + access.private_key;
  if (write(made, text.data(), text.size()) == std::ssize(text) && fsync(made) == 0) return true;
  unlink(path.c_str());
  throw JobError(path + ": cannot write the cluster's secret; make room for it");
}

Access read_secret_file(const std::string& path) {
  std::ifstream file(path);
  struct stat facts{};
  if (!file || stat(path.c_str(), &facts) != 0) {
    throw InputError(
        fmt::format("{}: cannot read the cluster's secret: {}; copy the master's file there, or "
                    "name it in {}",
                    path, std::generic_category().message(errno), secret_variable));
  }
  std::string text(4096, '\0');
  text.resize(file.read(text.data(), std::ssize(text)).gcount());
  Access access{.secret = text.substr(0, text.find_first_not_of("0123456789abcdef")),
                .certificate = pem_block(text, "CERTIFICATE"),
                .private_key = pem_block(text, "PRIVATE KEY"),
                .patience = patience_seconds};
  if (access.secret.size() != 64 || access.certificate.empty() || access.private_key.empty()) {
    throw InputError(path + " is no cluster's secret; copy the master's file there, whole");
  }
  if ((facts.st_mode & (S_IRWXG | S_IRWXO)) != 0) {
    throw InputError(path + " holds the cluster's secret but is open to other users; " +
                     "close it with chmod 600");
  }
  return access;
}

}  // namespace hibana::detail::standalone
