#pragma once

#include <optional>
#include <string>

#include "hibana/operators/paging.hpp"
#include "hibana/storage_level.hpp"

namespace hibana::detail {

/// Keeping a dataset, and looking at its lineage. Each call affects every handle on the dataset,
/// and returns it so that calls chain; `data.cache();` is a whole statement too.
template <class T>
struct Storing {
  /// Keeps each partition on its executor once a job has computed it. To change the level, call
  /// `unpersist` first.
  Dataset<T> persist(this const Dataset<T>& self, StorageLevel level) {
    const auto present = self.storage_level();
    if (present && *present != level) throw_other_storage_level();
    if (!present) set_caching(*self.node(), Caching{level, paging_of<T>()});
    return self;
  }

  /// Persists in memory, and on disk what does not fit.
  Dataset<T> cache(this const Dataset<T>& self) { return self.persist({}); }

  /// Drops what was kept. Later jobs compute the dataset again.
  Dataset<T> unpersist(this const Dataset<T>& self) {
    set_caching(*self.node(), std::nullopt);
    return self;
  }

  [[nodiscard]] std::optional<StorageLevel> storage_level(this const Dataset<T>& self) {
    return storage_level_of(*self.node());
  }

  /// Runs a job now that writes the dataset under `hibana.checkpoint.dir`, and then forgets its
  /// lineage, with all that only the lineage kept. The files go with the dataset.
  Dataset<T> checkpoint(this const Dataset<T>& self) {
    checkpoint_dataset(self.node(), paging_of<T>());
    return self;
  }

  /// The lineage, cut into stages. It runs no job.
  [[nodiscard]] std::string explain(this const Dataset<T>& self) {
    return detail::explain(*self.node());
  }
};

}  // namespace hibana::detail
