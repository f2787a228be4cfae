#include "memory/page.hpp"

#include <utility>

namespace hibana::detail {
namespace {

/// A page and the records that lead to it, which stay in memory when it spills.
constexpr std::size_t record_bytes = sizeof(Page) + 192;

}  // namespace

Page::Page(std::shared_ptr<Budget> budget, NodeId owner, Sheet sheet, bool pinned)
    : budget_(std::move(budget)),
      owner_(owner),
      bytes_(sheet.bytes),
      decode_(sheet.decode),
      share_(pinned ? budget_->take_share(Budget::Use::loop, bytes_)
                    : budget_->take_share(Budget::Use::claim, record_bytes)),
      content_(sheet.block.content()) {}

Page::~Page() {
  budget_->unshelve(*this);
  if (const auto* extent = std::get_if<SpillFile::Extent>(&content_)) budget_->file().free(*extent);
}

Parcel Page::make(const std::shared_ptr<Budget>& budget, NodeId owner, Sheet sheet, Form form) {
  auto page = std::make_shared<Page>(budget, owner, std::move(sheet), form == Form::pinned);
  if (form == Form::disk) {
    page->content_ = budget->file().write(page->serialise());
  } else if (form != Form::pinned) {
    std::size_t held = page->bytes_;
    if (form == Form::bytes) {
      Chunks chunks = page->serialise();
      chunks.back().shrink_to_fit();
      held = page->content_.emplace<Reader>(std::move(chunks), page->named_.get()).remaining();
      page->bytes_ = std::max(page->bytes_, held);
    }
    budget->shelve(*page, held);
    budget->make_room();
  }
  return Parcel(std::move(page));
}

Chunks Page::serialise() {
  Attachments named;
  Writer out(&named);
  if (const auto* objects = std::get_if<Pointer>(&content_)) {
    (*objects)->write(out);
    if (!named.empty()) named_ = std::make_unique<Attachments>(std::move(named));
  } else {
    std::get<Reader>(content_).copy_rest_to(out);
  }
  return std::move(out).finish();
}

void Page::evict() {
  std::unique_lock lock(mutex_);
  if (const auto drop = std::move(drop_)) {
    lock.unlock();
    (*drop)();
    if (weak_from_this().use_count() > 1) budget_->shelve(*this, bytes_);  // A task is reading it.
    return;
  }
  if (const auto* objects = std::get_if<Pointer>(&content_); objects && !*objects) return;
  try {
    content_ = budget_->file().write(serialise());
  } catch (...) {
    budget_->shelve(*this, bytes_);
    throw;
  }
}

Reader Page::stored_bytes() const {
  if (const auto* bytes = std::get_if<Reader>(&content_)) return *bytes;
  return Reader(budget_->file().read(std::get<SpillFile::Extent>(content_)), named_.get());
}

Page::Pointer Page::load(Decode decode) const {
  std::unique_lock lock(mutex_);
  if (const auto* held = std::get_if<Pointer>(&content_)) {
    // A loop's result that was handed over is decoded by its first reader.
    const Pointer objects = *held;
    lock.unlock();
    return objects ? objects->open(objects, decode) : objects;
  }
  Reader in = stored_bytes();
  lock.unlock();
  auto objects = decode(in);
  if (in.remaining() != 0) throw_wrong_parcel();
  return objects;
}

void Page::write(Writer& out) const {
  Pointer objects;
  {
    const std::scoped_lock lock(mutex_);
    if (const auto* held = std::get_if<Pointer>(&content_)) {
      objects = *held;
    } else if (!named_) {
      stored_bytes().copy_rest_to(out);
      return;
    }
  }
  (objects ? objects : load(decode_))->write(out);
}

Page::Pointer Page::open(const Pointer& /*self*/, Decode decode) {
  budget_->touch(*this);
  return load(decode);
}

Page::Pointer Page::give_up(const Pointer& /*self*/, Decode decode) {
  budget_->unshelve(*this);
  {
    const std::scoped_lock lock(mutex_);
    if (auto* objects = std::get_if<Pointer>(&content_)) return std::move(*objects);
  }
  return load(decode);
}

Reader Page::excerpt(std::size_t offset, std::size_t size) {
  budget_->touch(*this);
  const std::scoped_lock lock(mutex_);
  if (const auto* extent = std::get_if<SpillFile::Extent>(&content_)) {
    return Reader(budget_->file().read({extent->offset + offset, size}));
  }
  Reader all = std::get<Reader>(content_);
  all.split_off(offset);
  return all.split_off(size);
}

bool Page::on_disk() const {
  const std::scoped_lock lock(mutex_);
  return std::holds_alternative<SpillFile::Extent>(content_);
}

void Page::drop_when_evicted(std::move_only_function<void()> drop) {
  const std::scoped_lock lock(mutex_);
  drop_ = std::make_unique<std::move_only_function<void()>>(std::move(drop));
}

}  // namespace hibana::detail
