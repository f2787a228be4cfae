#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "hibana/ids/id.hpp"
#include "kernels/rows.hpp"
#include "model/manifest.hpp"
#include "model/mapped_file.hpp"

namespace hibana::ml::detail {

/// Lists stored end to end.
template <class T>
struct Lists {
  std::span<const T> elements;
  std::span<const std::uint64_t> ends;

  [[nodiscard]] std::span<const T> operator[](std::size_t list) const {
    const std::uint64_t start = list == 0 ? 0 : ends[list - 1];
    return elements.subspan(start, ends[list] - start);
  }
};

/// Ids in natural order.
struct StoredIds {
  Lists<char> texts;

  [[nodiscard]] IdView operator[](std::size_t row) const {
    return IdView(std::string_view(texts[row]));
  }
  [[nodiscard]] std::optional<std::uint32_t> find(IdView id) const;
};

struct StoredFactors {
  Fit fit;
  kernels::Rows users;
  kernels::Rows items;
  float offset = 0;
};

/// Views of a model's mapped files.
struct StoredModel {
  /// Checks every file against its checksum, unless this is a second opening of the model that had
  /// that `identity`. Then it only checks that the folder still holds that model.
  static std::shared_ptr<const StoredModel> open(const std::string& folder,
                                                 std::optional<std::uint64_t> identity = {});

  std::string path;  ///< Absolute.
  std::uint64_t identity = 0;
  RatingSummary summary;
  StoredIds users;
  StoredIds items;
  Lists<std::uint32_t> seen;
  std::span<const std::uint32_t> popularity;
  std::array<std::optional<StoredFactors>, parts> factors;
  std::map<std::string, MappedFile> files;

  /// The fit that suits each job best, of those that the model has.
  [[nodiscard]] const StoredFactors& for_ranking() const {
    return *factors[factors[implicit_part] ? implicit_part : explicit_part];
  }
  [[nodiscard]] const StoredFactors& for_predicting() const {
    return *factors[factors[explicit_part] ? explicit_part : implicit_part];
  }
};

}  // namespace hibana::ml::detail
