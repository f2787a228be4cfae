#include "cluster/secret.hpp"

#include <fmt/format.h>
#include <link.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <ranges>
#include <span>
#include <system_error>

namespace hibana::detail {

std::string random_token() {
  std::array<unsigned char, 32> bytes{};
  if (getentropy(bytes.data(), bytes.size()) != 0) {
    throw std::system_error(errno, std::generic_category(), "getentropy");
  }
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

bool same_secret(std::string_view offered, std::string_view secret) {
  volatile unsigned difference = offered.size() == secret.size() ? 0 : 1;
  for (const auto [a, b] : std::views::zip(offered, secret)) {
    difference = difference | static_cast<unsigned char>(a ^ b);
  }
  return difference == 0;
}

// The build id is one of the program's notes, and the others are as constant, so all are taken.
std::string build_id() {
  std::string notes;
  dl_iterate_phdr(
      [](dl_phdr_info* program, std::size_t /*size*/, void* out) {
        for (const auto& segment : std::span(program->dlpi_phdr, program->dlpi_phnum)) {
          if (segment.p_type != PT_NOTE) continue;
          // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as integers.
          const auto* start = reinterpret_cast<const char*>(program->dlpi_addr + segment.p_vaddr);
          static_cast<std::string*>(out)->append(start, segment.p_memsz);
        }
        return 1;  // The program comes first; its libraries are not wanted.
      },
      &notes);
  return notes;
}

}  // namespace hibana::detail
