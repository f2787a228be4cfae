#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "hibana/ids/id.hpp"
#include "kernels/rows.hpp"
#include "model/checked_file.hpp"
#include "model/lazy.hpp"
#include "model/manifest.hpp"

namespace hibana::ml::detail {

/// Lists stored end to end.
template <class T>
struct Lists {
  StoredArray<T> elements;
  StoredArray<std::uint64_t> ends;

  [[nodiscard]] std::span<const T> operator[](std::size_t list) const {
    const std::uint64_t start = list == 0 ? 0 : ends[list - 1];
    return elements.slice(start, ends[list] - start);
  }
};

/// Ids in natural order.
struct StoredIds {
  struct Index;

  Lists<char> texts;
  Lazy<std::shared_ptr<const Index>> index = {};

  [[nodiscard]] std::uint32_t size() const { return texts.ends.size(); }
  [[nodiscard]] IdView operator[](std::size_t row) const {
    return IdView(std::string_view(texts[row]));
  }
  [[nodiscard]] std::optional<std::uint32_t> find(IdView id) const;
  /// The same through a hash table, which the first call builds from all the ids.
  [[nodiscard]] std::optional<std::uint32_t> find_of_many(IdView id) const;
};

/// The solver leaves less than this of a factor that should be zero.
inline constexpr float rounding_noise = 1e-8F;

/// One side's factors.
struct StoredRows {
  StoredArray<float> numbers;
  std::size_t width = 0;
  std::size_t rank = 0;
  Lazy<std::vector<float>> known_lengths = {};
  Lazy<std::vector<std::uint32_t>> known_order = {};
  Lazy<std::vector<float>> known_scales = {};
  Lazy<std::vector<double>> known_gram = {};

  [[nodiscard]] const float* operator[](std::size_t row) const {
    return numbers.slice(row * width, width).data();
  }
  [[nodiscard]] kernels::Rows all() const {
    return {numbers.all().data(), numbers.size() / width, width, width};
  }

  [[nodiscard]] std::vector<std::uint32_t> longest_first(std::vector<std::uint32_t> rows) const;

  // Each of these costs one pass over the rows, once.

  [[nodiscard]] std::span<const float> lengths() const;
  [[nodiscard]] std::span<const std::uint32_t> longest_first() const;
  /// What makes each row's factors, without its biases, a unit vector. 0 if they are all but zero.
  [[nodiscard]] std::span<const float> scales() const;
  /// Y'Y over the factors, as a whole square.
  [[nodiscard]] const std::vector<double>& gram() const;
};

/// Adds Y'Y over the first `size` columns of `rows` to a whole square of that size.
void add_gram(kernels::Rows rows, std::size_t size, std::span<double> square);

struct StoredFactors {
  Fit fit;
  StoredRows users;
  StoredRows items;
  float offset = 0;
};

/// Views of a model's mapped files.
struct StoredModel {
  /// Checks each file's size and first block. With an `identity`, this is a second opening, and the
  /// folder must still hold the model that had it.
  static std::shared_ptr<const StoredModel> open(const std::string& folder,
                                                 std::optional<std::uint64_t> identity = {});

  std::string name;  ///< The folder, as the user wrote it.
  std::string path;  ///< Absolute.
  std::string manifest;
  std::uint64_t identity = 0;
  RatingSummary summary;
  StoredIds users;
  StoredIds items;
  Lists<std::uint32_t> seen;
  std::optional<Lists<float>> seen_values;  ///< Version 1 has none.
  StoredArray<std::uint32_t> popularity;
  std::array<std::optional<StoredFactors>, parts> factors;
  std::map<std::string, CheckedFile> files;
  Lazy<std::vector<std::uint32_t>> by_popularity;

  /// The fit that suits each job best, of those that the model has.
  [[nodiscard]] const StoredFactors& for_ranking() const {
    return *factors[factors[implicit_part] ? implicit_part : explicit_part];
  }
  [[nodiscard]] const StoredFactors& for_predicting() const {
    return *factors[factors[explicit_part] ? explicit_part : implicit_part];
  }
};

}  // namespace hibana::ml::detail
