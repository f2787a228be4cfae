#pragma once

// The table of contents of a model's folder. docs/model-format.md describes the files.

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hibana/ml/fit.hpp"
#include "hibana/ml/summary.hpp"

namespace hibana::ml::detail {

/// The factorisations that a model may hold. The biases alone are the baseline of `evaluate`.
enum Part : std::uint8_t { implicit_part, explicit_part, biases_part };
inline constexpr std::size_t parts = 3;
inline constexpr std::array all_parts{implicit_part, explicit_part, biases_part};

using Fits = std::array<std::optional<Fit>, parts>;

namespace file {
inline constexpr auto manifest = "model.json";
inline constexpr auto checksums = "blocks.checksums";
inline constexpr auto user_ids = "users.ids";
inline constexpr auto user_id_ends = "users.ends";
inline constexpr auto item_ids = "items.ids";
inline constexpr auto item_id_ends = "items.ends";
inline constexpr auto popularity = "items.popularity";
inline constexpr auto seen = "seen.items";
inline constexpr auto seen_values = "seen.values";
inline constexpr auto seen_ends = "seen.ends";
inline constexpr std::array user_factors{"implicit.users", "explicit.users", "biases.users"};
inline constexpr std::array item_factors{"implicit.items", "explicit.items", "biases.items"};
}  // namespace file

inline constexpr int latest_version = 2;

/// The files of a model with these fits, apart from its manifest and its blocks' checksums.
[[nodiscard]] std::vector<std::string> data_files(const Fits& fits, int version = latest_version);
[[nodiscard]] bool is_model_file(const std::string& name);

/// The columns of a stored factor row, before it is padded to whole cache lines.
[[nodiscard]] std::size_t columns_of(const Fit& fit);

struct FileRecord {
  std::uint64_t bytes = 0;
  std::uint64_t checksum = 0;
  /// Where its blocks' checksums start, among all. Empty for a file that is checked only whole.
  std::optional<std::uint64_t> first_block = {};
};

struct Manifest {
  RatingSummary summary;
  Fits fits;
  std::map<std::string, FileRecord> files;
};

[[nodiscard]] std::string to_text(const Manifest& manifest);

/// Throws an `InputError` that starts with `name` if the text is damaged or of a later version.
[[nodiscard]] Manifest parse_manifest(std::string_view text, const std::string& name);

[[noreturn]] void throw_damaged(const std::string& name, std::string_view symptom);

}  // namespace hibana::ml::detail
