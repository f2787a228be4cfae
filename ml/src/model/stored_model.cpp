#include "model/stored_model.hpp"

#include <algorithm>
#include <filesystem>
#include <ranges>

#include "hibana/errors.hpp"

namespace hibana::ml::detail {
namespace {

/// Gives the mapped files their types, and checks that each has the size that the counts imply.
class Viewer {
 public:
  Viewer(const StoredModel& model, const std::string& folder) : model_(model), folder_(folder) {}

  template <class T>
  std::span<const T> array(const char* name, std::uint64_t count) const {
    const MappedFile& mapped = model_.files.at(name);
    if (mapped.bytes().size() != count * sizeof(T)) {
      throw_damaged(folder_ + '/' + name, "its size does not fit the manifest");
    }
    return mapped.as<T>();
  }

  template <class T>
  Lists<T> lists(const char* name, const char* ends_name, std::uint64_t count) const {
    const auto ends = array<std::uint64_t>(ends_name, count);
    return {.elements = array<T>(name, ends.empty() ? 0 : ends.back()), .ends = ends};
  }

  kernels::Rows rows(const char* name, std::uint64_t count, const Fit& fit) const {
    const std::size_t width = kernels::padded(columns_of(fit));
    return {array<float>(name, count * width).data(), count, width, width};
  }

 private:
  const StoredModel& model_;
  const std::string& folder_;
};

void lay_views(StoredModel& model, const Fits& fits, const std::string& folder) {
  const Viewer view(model, folder);
  const RatingSummary& summary = model.summary;
  model.users = {view.lists<char>(file::user_ids, file::user_id_ends, summary.users)};
  model.items = {view.lists<char>(file::item_ids, file::item_id_ends, summary.items)};
  model.seen = view.lists<std::uint32_t>(file::seen, file::seen_ends, summary.users);
  model.popularity = view.array<std::uint32_t>(file::popularity, summary.items);
  for (const Part part : all_parts) {
    if (!fits[part]) continue;
    model.factors[part] = {.fit = *fits[part],
                           .users = view.rows(file::user_factors[part], summary.users, *fits[part]),
                           .items = view.rows(file::item_factors[part], summary.items, *fits[part]),
                           .offset = part == implicit_part ? 0 : static_cast<float>(summary.mean)};
  }
}

}  // namespace

std::optional<std::uint32_t> StoredIds::find(IdView id) const {
  const auto rows =
      std::views::iota(std::uint32_t{0}, static_cast<std::uint32_t>(texts.ends.size()));
  const auto found =
      std::ranges::partition_point(rows, [&](auto row) { return (*this)[row] < id; });
  if (found == rows.end() || (*this)[*found] != id) return std::nullopt;
  return *found;
}

std::shared_ptr<const StoredModel> StoredModel::open(const std::string& folder,
                                                     std::optional<std::uint64_t> identity) {
  const std::string manifest_path = folder + '/' + file::manifest;
  if (std::error_code error; !std::filesystem::exists(manifest_path, error) && !error) {
    throw InputError(folder + ": is not a model, since it has no " + file::manifest +
                     "; make one with `hibana train`");
  }
  const MappedFile manifest_file(manifest_path);
  const Manifest manifest = parse_manifest(manifest_file.bytes(), manifest_path);

  const auto model = std::make_shared<StoredModel>();
  model->path = std::filesystem::absolute(folder);
  model->identity = manifest_file.checksum();
  model->summary = manifest.summary;
  for (const auto& [name, record] : manifest.files) {
    model->files.try_emplace(name, folder + '/' + name);
  }
  // Read again after the mappings, the manifest shows whether they all belong to one model.
  if (MappedFile(manifest_path).checksum() != model->identity ||
      identity.value_or(model->identity) != model->identity) {
    throw JobError(folder + ": the model was replaced while it was being opened; try again");
  }

  for (const auto& [name, record] : manifest.files) {
    const MappedFile& mapped = model->files.at(name);
    if (mapped.bytes().size() != record.bytes) {
      throw_damaged(folder + '/' + name, "it has " + std::to_string(mapped.bytes().size()) +
                                             " bytes and not " + std::to_string(record.bytes));
    }
    if (!identity && mapped.checksum() != record.checksum) {
      throw_damaged(folder + '/' + name, "its checksum does not match");
    }
  }
  lay_views(*model, manifest.fits, folder);
  return model;
}

}  // namespace hibana::ml::detail
