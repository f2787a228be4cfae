#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "hibana/context.hpp"
#include "hibana/ml/model.hpp"

namespace hibana::ml {

enum class ExportFormat : std::uint8_t { csv, npy, parquet };

struct ExportOptions {
  ExportFormat format = ExportFormat::csv;
  /// Whether an earlier export in the folder may be replaced. Nothing else ever is.
  bool overwrite = false;
};

struct ExportedFile {
  std::string name;
  std::uint64_t rows = 0;
};

/// Writes the ids and the factors for other programs, into a folder that appears whole or not at
/// all. For each fit, a score is the plain dot product of a user's row and an item's: an explicit
/// fit's mean is added to its items' biases. docs/serving.md lists the files.
std::vector<ExportedFile> export_model(Context& context, const Model& model,
                                       const std::string& folder,
                                       const ExportOptions& options = {});

}  // namespace hibana::ml
