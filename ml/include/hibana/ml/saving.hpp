#pragma once

#include <cstdint>
#include <string>

#include "hibana/ml/model.hpp"

namespace hibana::ml {

/// Writes the model's files into `folder`, which appears whole or not at all. They come from the
/// mapping and are checked on the way, so the model's own folder may be gone. With `overwrite` an
/// earlier model is replaced; nothing else ever is.
void save_model(const Model& model, const std::string& folder, bool overwrite = false);

/// Whether a model's folder may hold a file of this name.
[[nodiscard]] bool is_model_file(const std::string& name);

/// The checksum of the manifest, and so of every byte.
[[nodiscard]] std::uint64_t identity_of(const Model& model);

}  // namespace hibana::ml
