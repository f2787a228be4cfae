#include "executor/stored_pages.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace hibana::detail {
namespace {

/// One holder's pages for one reader.
class PageStream {
 public:
  /// Streams that are read side by side share the room for pages that have crossed the network.
  PageStream(Site& site, const Holding& source, std::size_t streams)
      : site_(&site), source_(source), streams_(streams) {
    fetch({});
  }

  [[nodiscard]] bool held() const { return reply_.held; }
  [[nodiscard]] bool done() const { return next_ == reply_.pages.size(); }
  [[nodiscard]] int writer() const { return reply_.pages[next_].writer; }
  [[nodiscard]] std::uint64_t bytes() const { return reply_.pages[next_].bytes; }
  [[nodiscard]] ExecutorId holder() const { return source_.holder; }

  /// Call `advance` afterwards.
  Parcel take() { return std::move(reply_.pages[next_++].page); }

  void advance() {
    if (!done() || !reply_.next) return;
    fetch(*reply_.next);
    if (!held()) throw Evicted{source_.node, source_.partition, source_.holder};
  }

 private:
  void fetch(PageCursor from) {
    PageRequest request{.node = source_.node, .partition = source_.partition, .from = from};
    if (source_.holder == site_->config.id) {
      request.bytes = std::numeric_limits<std::size_t>::max();  // They are only handles.
      reply_ = site_->blocks.read(request);
    } else {
      request.bytes = std::min<std::size_t>(site_->limits.working_bytes / 8 / streams_, 1U << 22U);
      reply_ = site_->transport->fetch(source_.holder, request);
    }
    next_ = 0;
  }

  Site* site_;
  Holding source_;
  std::size_t streams_;
  PageReply reply_;
  std::size_t next_ = 0;
};

}  // namespace

bool read_partition(Site& site, const Holding& partition, PageVisitor visit) {
  PageStream stream(site, partition, 1);
  for (; !stream.done(); stream.advance()) visit(stream.take());
  return stream.held();
}

void read_shuffle(Site& site, NodeId node, const std::vector<ExecutorId>& holders, int reducer,
                  std::uint64_t& bytes_read, PageVisitor visit) {
  std::vector<ExecutorId> distinct;
  for (const ExecutorId holder : holders) {
    if (!std::ranges::contains(distinct, holder)) distinct.push_back(holder);
  }
  std::vector<PageStream> streams;
  for (const ExecutorId holder : distinct) {
    if (!streams.emplace_back(site, Holding{node, reducer, holder}, distinct.size()).held()) {
      const auto mapper = std::ranges::find(holders, holder) - holders.begin();
      throw Evicted{node, static_cast<int>(mapper), holder};
    }
  }
  while (std::erase_if(streams, [](const PageStream& s) { return s.done(); }), !streams.empty()) {
    PageStream& stream = *std::ranges::min_element(streams, {}, &PageStream::writer);
    const bool chosen = holders[stream.writer()] == stream.holder();  // It may have run twice.
    if (chosen) bytes_read += stream.bytes();
    if (const Parcel page = stream.take(); chosen) visit(page);
    stream.advance();
  }
}

}  // namespace hibana::detail
