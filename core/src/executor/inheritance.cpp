// The block store's part in a hand-over, at both ends.

#include <fmt/format.h>

#include "executor/block_store.hpp"

namespace hibana::detail {
namespace {

using Kind = BlockRecord::Kind;

[[noreturn]] void throw_no_room(ExecutorId heir) {
  throw JobError(fmt::format("executor {} has no room for what must stay in memory", heir));
}

}  // namespace

std::map<int, BlockStore::Copy> BlockStore::copy_of(NodeId node) const {
  std::map<int, Copy> blocks;
  const std::scoped_lock lock(mutex_);
  const auto found = nodes_.find(node);
  if (found == nodes_.end()) return blocks;
  const Stored& stored = found->second;
  const Kind kind = stored.shuffle ? Kind::shuffle : stored.epoch > 0 ? Kind::result : Kind::cache;
  for (const auto& [writer, written] : stored.by_writer) {
    blocks[writer] = {{kind, written.level, stored.epoch, written.checksum}, written.pages};
  }
  if (!stored.shuffle) return blocks;
  for (const auto& [reducer, entries] : stored.by_reader) {
    for (const auto& [writer, page, offset, size] : entries) {
      blocks.at(writer).record.pieces.push_back({reducer, page, offset, size});
    }
  }
  return blocks;
}

void BlockStore::inherit(HandedPage handed) {
  const auto [node, writer, sender] = handed.source;
  std::unique_lock lock(mutex_);
  // If the page is refused, those before it go too.
  std::vector<Parcel> pages = std::exchange(nodes_[node].inherited[{sender, writer}], {});
  nodes_[node].inherited.erase({sender, writer});
  lock.unlock();

  if (handed.index == 0) pages.clear();
  if (handed.index != pages.size()) throw JobError("a dataset was dropped while it was on its way");
  if (handed.page) pages.push_back(page_for(handed));
  if (pages.size() == handed.count) {
    keep_whole(handed.source, {std::move(handed.record), std::move(pages)});
    return;
  }
  lock.lock();
  nodes_[node].inherited[{sender, writer}] = std::move(pages);
}

Parcel BlockStore::page_for(const HandedPage& handed) {
  using enum StorageLevel::Medium;
  const BlockRecord& record = handed.record;
  const bool fits = budget_->has_room(handed.bytes);
  if (!fits && (record.kind == Kind::result || record.level.medium == memory)) throw_no_room(self_);
  Page::Form form = fits && record.level.medium != disk ? Page::Form::bytes : Page::Form::disk;
  if (record.kind == Kind::result) form = Page::Form::pinned;
  return Page::make(budget_, handed.source.node, {handed.page, handed.bytes}, form);
}

void BlockStore::keep_whole(const Holding& source, Copy block) {
  auto& [record, pages] = block;
  if (record.kind == Kind::result) {
    put_result(source.node, source.partition, pages.at(0), record.epoch);
  } else if (record.kind == Kind::cache) {
    if (!put_partition(source.node, source.partition, pages, record.level)) throw_no_room(self_);
  } else if (put_shuffle(source.node, source.partition,
                         {std::move(pages), std::move(record.pieces), 0, record.checksum}) !=
             record.checksum) {
    throw JobError(fmt::format("executor {} holds other output of the same task", self_));
  }
}

}  // namespace hibana::detail
