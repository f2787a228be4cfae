#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <variant>

#include "hibana/plan/task.hpp"
#include "memory/budget.hpp"

namespace hibana::detail {

/// A block that lies in memory or on disk, as its executor's budget decides. Opening one that is
/// not held as objects decodes it anew, for that reader alone.
class Page final : public ParcelContent, public std::enable_shared_from_this<Page> {
 public:
  enum class Form : std::uint8_t {
    objects,
    bytes,
    disk,
    pinned,  ///< A loop's result, which later loops share in place. It is never evicted.
  };

  static Parcel make(const std::shared_ptr<Budget>& budget, NodeId owner, Sheet sheet, Form form);
  /// Null if the parcel is no page of this process.
  static Page* of(const Parcel& parcel) { return dynamic_cast<Page*>(parcel.content().get()); }

  Page(std::shared_ptr<Budget> budget, NodeId owner, Sheet sheet, bool pinned);
  ~Page() override;

  void write(Writer& out) const override;
  Pointer open(const Pointer& self, Decode decode) override;
  Pointer give_up(const Pointer& self, Decode decode) override;

  /// Some of the bytes of a page that is not held as objects.
  [[nodiscard]] Reader excerpt(std::size_t offset, std::size_t size);

  /// About what it takes once opened.
  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  [[nodiscard]] const Budget& budget() const { return *budget_; }
  [[nodiscard]] bool on_disk() const;
  /// In place of writing the page to disk, the budget will call `drop`, which lets go of it.
  void drop_when_evicted(std::move_only_function<void()> drop);

 private:
  friend Budget;

  void evict();
  Chunks serialise();
  [[nodiscard]] Pointer load(Decode decode) const;
  [[nodiscard]] Reader stored_bytes() const;

  std::shared_ptr<Budget> budget_;
  NodeId owner_;
  std::size_t bytes_;
  Decode decode_;
  Budget::Share share_;  // Its record or, if it is pinned, all of it.
  std::optional<Budget::Place> place_;

  mutable std::mutex mutex_;
  std::variant<Pointer, Reader, SpillFile::Extent> content_;
  std::unique_ptr<Attachments> named_;  // The pages and broadcasts that its bytes only name.
  std::unique_ptr<std::move_only_function<void()>> drop_;
};

}  // namespace hibana::detail
