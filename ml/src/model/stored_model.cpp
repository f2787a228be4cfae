#include "model/stored_model.hpp"

#include <algorithm>

#include "hibana/errors.hpp"
#include "hibana/io/file_system.hpp"
#include "hibana/io/paths.hpp"

namespace hibana::ml::detail {
namespace {

/// Gives the mapped files their types, and checks that each has the size that the counts imply.
class Viewer {
 public:
  explicit Viewer(const StoredModel& model) : model_(model) {}

  template <class T>
  StoredArray<T> array(const char* name, std::uint64_t count) const {
    const CheckedFile& file = model_.files.at(name);
    if (file.size() != count * sizeof(T)) {
      throw_damaged(file.path(), "its size does not fit the manifest");
    }
    return {&file};
  }

  template <class T>
  Lists<T> lists(const char* name, const char* ends_name, std::uint64_t count) const {
    const auto ends = array<std::uint64_t>(ends_name, count);
    return {.elements = array<T>(name, count == 0 ? 0 : ends[count - 1]), .ends = ends};
  }

  StoredRows rows(const char* name, std::uint64_t count, const Fit& fit) const {
    const std::size_t width = kernels::padded(columns_of(fit));
    return {array<float>(name, count * width), width, static_cast<std::size_t>(fit.rank)};
  }

 private:
  const StoredModel& model_;
};

void lay_views(StoredModel& model, const Fits& fits) {
  const Viewer view(model);
  const RatingSummary& summary = model.summary;
  model.users = {view.lists<char>(file::user_ids, file::user_id_ends, summary.users)};
  model.items = {view.lists<char>(file::item_ids, file::item_id_ends, summary.items)};
  model.seen = view.lists<std::uint32_t>(file::seen, file::seen_ends, summary.users);
  if (model.files.contains(file::seen_values)) {
    model.seen_values = view.lists<float>(file::seen_values, file::seen_ends, summary.users);
  }
  model.popularity = view.array<std::uint32_t>(file::popularity, summary.items);
  for (const Part part : all_parts) {
    if (!fits[part]) continue;
    model.factors[part] = {.fit = *fits[part],
                           .users = view.rows(file::user_factors[part], summary.users, *fits[part]),
                           .items = view.rows(file::item_factors[part], summary.items, *fits[part]),
                           .offset = part == implicit_part ? 0 : static_cast<float>(summary.mean)};
  }
}

std::shared_ptr<StoredModel> map_files(const std::string& folder, const std::string& place,
                                       const Manifest& manifest, std::uint64_t identity) {
  const auto model = std::make_shared<StoredModel>();
  model->name = folder;
  model->path = absolute_path(folder);
  model->identity = identity;
  model->summary = manifest.summary;
  const auto map = [&](const std::string& name, const CheckedFile* checksums) {
    return &model->files
                .try_emplace(name, join_path(place, name), manifest.files.at(name), checksums)
                .first->second;
  };
  const CheckedFile* checksums =
      manifest.files.contains(file::checksums) ? map(file::checksums, nullptr) : nullptr;
  for (const auto& [name, record] : manifest.files) {
    if (name == file::checksums) continue;
    // That finds a file of another model at once, and any damage to a small model.
    (void)map(name, checksums)->read(0, std::min<std::uint64_t>(record.bytes, 1));
  }
  lay_views(*model, manifest.fits);
  return model;
}

}  // namespace

std::shared_ptr<const StoredModel> StoredModel::open(const std::string& folder,
                                                     std::optional<std::uint64_t> identity) {
  // If the manifest is still in place after the mappings, they all belong to one model. If not, the
  // folder was replaced meanwhile, and the new model is opened.
  while (true) {
    const std::string place = settled_folder(folder);
    const std::string manifest_path = place + (place.ends_with('/') ? "" : "/") + file::manifest;
    if (!file_system_for(place).look(manifest_path)) {
      throw InputError(folder + ": is not a model, since it has no " + file::manifest +
                       "; make one with `hibana train`");
    }
    const MappedFile manifest(manifest_path);
    const auto in_place = [&] {
      return manifest.is_at(manifest_path) && settled_folder(folder) == place;
    };
    const std::uint64_t found = manifest.checksum();
    if (identity.value_or(found) != found) {
      throw JobError(folder +
                     ": the model was replaced before an executor had opened it; open it again");
    }
    try {
      auto model = map_files(folder, place, parse_manifest(manifest.bytes(), manifest_path), found);
      model->manifest = manifest.bytes();
      if (in_place()) return model;
    } catch (const InputError&) {
      if (in_place()) throw;
    }
  }
}

}  // namespace hibana::ml::detail
