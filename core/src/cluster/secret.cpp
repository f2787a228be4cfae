#include "cluster/secret.hpp"

#include <fmt/format.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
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

// The engine lies in the program or in a library that it loaded. The build id is one of that
// object's notes, and the others are as constant, so all are taken.
std::string build_id() {
  std::string notes;
  dl_iterate_phdr(
      [](dl_phdr_info* object, std::size_t /*size*/, void* out) {
        const std::span segments(object->dlpi_phdr, object->dlpi_phnum);
        const auto here = reinterpret_cast<std::uintptr_t>(&build_id) - object->dlpi_addr;
        const auto holds_engine = [&](const auto& segment) {
          return segment.p_type == PT_LOAD && here - segment.p_vaddr < segment.p_memsz;
        };
        if (std::ranges::none_of(segments, holds_engine)) return 0;
        for (const auto& segment : segments) {
          if (segment.p_type != PT_NOTE) continue;
          // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as integers.
          const auto* start = reinterpret_cast<const char*>(object->dlpi_addr + segment.p_vaddr);
          static_cast<std::string*>(out)->append(start, segment.p_memsz);
        }
        return 1;
      },
      &notes);
  return notes;
}

}  // namespace hibana::detail
