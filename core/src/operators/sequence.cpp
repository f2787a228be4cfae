#include "hibana/sequence.hpp"

#include <fmt/format.h>

#include <atomic>

#include "executor/step_task.hpp"
#include "hibana/broadcast.hpp"
#include "hibana/errors.hpp"

namespace hibana::detail {

void encode_pages(Writer& out, const std::vector<Parcel>& pages, std::size_t bytes) {
  if (const Page* first = Page::of(pages.front()); first && out.attachments() == nullptr) {
    if (bytes > first->budget().memory() / 4) {
      throw JobError(fmt::format(
          "one key's values take about {} MB, too much to leave an executor that has {} MB as one "
          "element; reduce or flatten the groups first, with map_values or flat_map_values",
          bytes >> 20U, first->budget().memory() >> 20U));
    }
  }
  static std::atomic<std::uint64_t> last_name = std::uint64_t{1} << 63U;  // Apart from broadcasts'.
  encode(out, pages.size());
  for (const Parcel& page : pages) encode_broadcast(out, {++last_name, page});
}

std::vector<Parcel> decode_pages(Reader& in) {
  std::vector<Parcel> pages(decode<std::size_t>(in));
  StepTask* reader = StepTask::running();
  for (Parcel& page : pages) {
    page = decode_broadcast(in).parcel;
    if (reader != nullptr && Page::of(page) == nullptr) page = reader->store({.block = page});
  }
  return pages;
}

}  // namespace hibana::detail
