#include "hibana/operators/paging.hpp"

#include "hibana/errors.hpp"
#include "plan/failure.hpp"

namespace hibana::detail {

Produce collect_pages(const Paging& paging) {
  const auto collect = [](Task& task, const decltype(Paging::cut)& cut) {
    Yield result;
    cut(
        task, [&](Sink into) { task.read(0, into); },
        [&](Sheet sheet) {
          const std::uint64_t limit = task.limits().result_bytes;
          if ((result.bytes += sheet.bytes) > limit) throw ResultTooLarge(limit);
          result.pages.push_back(task.store(std::move(sheet)));
        });
    return result;
  };
  return Produce::bind(collect, paging.cut);
}

void throw_other_storage_level() {
  throw JobError("the dataset is already persisted at another level; call unpersist first");
}

}  // namespace hibana::detail
