#include "executor/block_store.hpp"

#include <algorithm>

namespace hibana::detail {
namespace {

/// One block of a bundle, read only when it is opened or sent.
class Bundled final : public ParcelContent {
 public:
  Bundled(Parcel bundle, std::size_t offset, std::size_t size)
      : bundle_(std::move(bundle)), offset_(offset), size_(size) {}

  void write(Writer& out) const override { bytes().copy_rest_to(out); }
  Pointer open(const Pointer& /*self*/, Decode decode) override {
    Reader in = bytes();
    return decode(in);
  }

 private:
  [[nodiscard]] Reader bytes() const { return Page::of(bundle_)->excerpt(offset_, size_); }

  Parcel bundle_;
  std::size_t offset_;
  std::size_t size_;
};

/// `in_bundle` is 0 for a block that is the whole page.
std::uint64_t block_bytes(const Parcel& page, std::uint32_t in_bundle) {
  return in_bundle > 0 ? in_bundle : Page::of(page)->bytes();
}

}  // namespace

std::uint64_t stored_bytes(const Yield& written) {
  std::uint64_t bytes = 0;
  for (const Piece& piece : written.pieces) {
    bytes += block_bytes(written.pages[piece.page], piece.size);
  }
  return bytes;
}

Page::Form form_of(StorageLevel level) {
  if (level.medium == StorageLevel::Medium::disk) return Page::Form::disk;
  return level.serialised ? Page::Form::bytes : Page::Form::objects;
}

std::uint64_t BlockStore::put_shuffle(NodeId node, int mapper, const Yield& written) {
  auto share =
      budget_->take_share(Budget::Use::claim, vector_bytes(written.pieces.size(), sizeof(Entry)));
  const std::scoped_lock lock(mutex_);
  Stored& stored = nodes_[node];
  stored.shuffle = true;
  const auto [kept, first] =
      stored.by_writer.try_emplace(mapper, written.pages, written.checksum, std::move(share));
  if (!first) return kept->second.checksum;
  for (const auto& [reducer, page, offset, size] : written.pieces) {
    std::vector<Entry>& entries = stored.by_reader[reducer];
    auto at = entries.end();  // Mappers end nearly in order.
    while (at != entries.begin() && std::prev(at)->writer > mapper) --at;
    entries.insert(at, {mapper, page, offset, size});
  }
  return written.checksum;
}

bool BlockStore::put_partition(NodeId node, int partition, const std::vector<Parcel>& pages,
                               StorageLevel level) {
  const bool memory_only = level.medium == StorageLevel::Medium::memory;
  const auto spilled = [](const Parcel& page) { return Page::of(page)->on_disk(); };
  if (memory_only && std::ranges::any_of(pages, spilled)) return false;
  {
    const std::scoped_lock lock(mutex_);
    Stored& stored = nodes_[node];
    const auto [written, first] = stored.by_writer.try_emplace(partition, pages);
    if (!first) return true;
    written->second.level = level;
    std::vector<Entry>& entries = stored.by_reader[partition];
    for (std::uint32_t page = 0; page < pages.size(); ++page) entries.push_back({partition, page});
  }
  for (std::size_t i = 0; memory_only && i < pages.size(); ++i) {
    Page::of(pages[i])->drop_when_evicted([this, node, partition] { evict(node, partition); });
  }
  return true;
}

void BlockStore::put_result(NodeId node, int partition, const Parcel& page, int epoch) {
  const std::scoped_lock lock(mutex_);
  Stored& stored = nodes_[node];
  if (epoch > stored.epoch) stored = {.epoch = epoch};
  if (epoch == stored.epoch && stored.by_writer.try_emplace(partition, std::vector{page}).second) {
    stored.by_reader[partition].push_back({partition, 0});
  }
}

void BlockStore::put_replica(ReplicaPage replica) {
  const auto& [node, partition, level, index, count, bytes] = replica;
  const auto form = form_of({.medium = level.medium, .serialised = true});
  const Parcel page = bytes ? Page::make(budget_, node, {.block = bytes}, form) : Parcel();
  std::unique_lock lock(mutex_);
  auto& arriving = nodes_[node].arriving;
  std::vector<Parcel>& pages = arriving[partition];
  if (page && index == pages.size()) pages.push_back(page);  // Two attempts may send at once.
  if (pages.size() < count) return;
  const auto whole = arriving.extract(partition);
  lock.unlock();
  put_partition(node, partition, whole.mapped(), level);
}

PageReply BlockStore::read(const PageRequest& request) const {
  const std::scoped_lock lock(mutex_);
  const auto node = nodes_.find(request.node);
  if (node == nodes_.end()) return {};
  const Stored& stored = node->second;
  const auto found = stored.by_reader.find(request.partition);
  if (found == stored.by_reader.end()) return {.held = stored.shuffle};

  PageReply reply{.held = true};
  const std::vector<Entry>& entries = found->second;
  auto at = std::ranges::partition_point(entries, [&](const Entry& entry) {
    return std::pair<int, std::size_t>(entry.writer, entry.page) <
           std::pair(request.from.writer, request.from.page);
  });
  for (std::size_t bytes = 0; at != entries.end() && bytes <= request.bytes; ++at) {
    const Parcel& page = stored.by_writer.at(at->writer).pages[at->page];
    const std::uint64_t size = block_bytes(page, at->size);
    bytes += sizeof(Bundled) + size;
    reply.pages.emplace_back(
        at->writer, size,
        at->size > 0 ? Parcel(std::make_shared<Bundled>(page, at->offset, at->size)) : page);
  }
  if (at != entries.end()) reply.next = {at->writer, at->page};
  return reply;
}

void BlockStore::release(NodeId node) {
  std::unique_lock lock(mutex_);
  const auto released = nodes_.extract(node);
  lock.unlock();  // Freeing the pages takes a while.
}

void BlockStore::evict(NodeId node, int partition) {
  const std::scoped_lock lock(mutex_);
  const auto found = nodes_.find(node);
  if (found != nodes_.end() && found->second.by_reader.erase(partition) > 0) {
    found->second.by_writer.erase(partition);
    evicted_.push_back({node, partition, self_});
  }
}

std::vector<Holding> BlockStore::take_evicted() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(evicted_, {});
}

}  // namespace hibana::detail
