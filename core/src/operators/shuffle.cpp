#include "hibana/operators/shuffle.hpp"

namespace hibana::detail {

void ShufflePages::add(int reducer, Sheet sheet, std::uint64_t checksum) {
  yield_.bytes += sheet.bytes;
  yield_.checksum += checksum;
  const std::size_t page_bytes = task_.limits().page_bytes;
  if (bundling_ && sheet.bytes < page_bytes / 4) {
    Attachments named;
    Writer out(&named);
    sheet.block.content()->write(out);
    if (named.empty()) {
      // The bundle's own encoding begins with its length.
      const auto offset = static_cast<std::uint32_t>(sizeof(std::uint64_t) + bundle_.size());
      bundled_.push_back({reducer, 0, offset, static_cast<std::uint32_t>(out.size())});
      for (const auto& chunk : std::move(out).finish()) bundle_ += chunk;
      if (bundle_.size() >= page_bytes) end_bundle();
      return;
    }
  }
  yield_.pieces.push_back({reducer, static_cast<std::uint32_t>(yield_.pages.size())});
  yield_.pages.push_back(task_.store(std::move(sheet)));
}

void ShufflePages::end_bundle() {
  if (bundled_.empty()) return;
  for (Piece& piece : std::exchange(bundled_, {})) {
    piece.page = static_cast<std::uint32_t>(yield_.pages.size());
    yield_.pieces.push_back(piece);
  }
  yield_.pages.push_back(task_.store({.block = Parcel::of(std::exchange(bundle_, {}))}));
}

}  // namespace hibana::detail
