#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <stdexcept>
#include <string>
#include <string_view>

#include "hibana/errors.hpp"

namespace hibana::testing {

/// An empty folder that lasts as long as this object.
class ScratchFolder {
 public:
  ScratchFolder() : root_(std::filesystem::temp_directory_path() / "hibana-test-XXXXXX") {
    if (mkdtemp(root_.data()) == nullptr) throw std::runtime_error("cannot make " + root_);
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() { std::filesystem::remove_all(root_); }

  [[nodiscard]] std::string path(const std::string& name = {}) const { return root_ + "/" + name; }

  /// Writes a file, with any folders above it, and returns its path.
  std::string write(const std::string& name, std::string_view bytes) const {
    std::filesystem::create_directories(std::filesystem::path(path(name)).parent_path());
    std::filesystem::remove(path(name));  // Overwriting makes some file systems wait for the disk.
    std::ofstream(path(name), std::ios::binary) << bytes;
    return path(name);
  }

  /// As `write`, through the gzip program.
  std::string write_gzip(const std::string& name, std::string_view bytes) const {
    const std::string plain = write("_plain", bytes);
    if (std::system(("gzip -1 < '" + plain + "' > '" + write(name, "") + "'").c_str()) != 0) {
      throw std::runtime_error("gzip failed");
    }
    return path(name);
  }

  [[nodiscard]] std::string read(const std::string& name) const {
    std::ifstream file(path(name), std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
  }

 private:
  std::string root_;
};

/// The message of the `InputError` that `action` throws, or "no error".
std::string input_error_of(auto action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace hibana::testing
