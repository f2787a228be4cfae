#include "model/manifest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "hibana/errors.hpp"
#include "hibana/serial/hash.hpp"
#include "model/settings.hpp"

namespace hibana::ml::detail {
namespace {

using nlohmann::json;

constexpr auto format_name = "hibana-model";
/// The losses of the most iterations that three fits may have take half of this.
constexpr std::size_t longest_manifest = 1 << 24;
constexpr std::ptrdiff_t most_brackets = 1000;
constexpr std::array part_names{"implicit", "explicit", "biases"};

/// The manifest's second line: its own checksum, which covers every byte after that line.
std::string checksum_line(std::string_view rest) {
  return fmt::format("{{\n  \"checksum\": \"{:016x}\",\n", hash_bytes(rest));
}

Manifest from_json(const json& root, int version) {
  Manifest manifest{.summary = summary_from_json(root.at("ratings"))};
  for (const Part part : all_parts) {
    const auto fit = root.at("fits").find(part_names[part]);
    if (fit != root.at("fits").end()) manifest.fits[part] = fit_from_json(*fit, part);
  }
  if (!manifest.fits[implicit_part] && !manifest.fits[explicit_part]) {
    throw BadSetting{"it has neither an implicit nor an explicit fit"};
  }
  std::vector<std::string> names = data_files(manifest.fits, version);
  if (version >= 2) names.emplace_back(file::checksums);
  for (const std::string& name : names) {
    const json& record = root.at("files").at(name);
    manifest.files[name] = {
        .bytes = whole_number(record, "bytes"),
        .checksum = std::strtoull(record.at("checksum").get<std::string>().c_str(), nullptr, 16)};
    if (record.contains("first_block")) {
      manifest.files[name].first_block = whole_number(record, "first_block");
    }
  }
  return manifest;
}

}  // namespace

std::vector<std::string> data_files(const Fits& fits, int version) {
  std::vector<std::string> names{file::user_ids,     file::user_id_ends, file::item_ids,
                                 file::item_id_ends, file::popularity,   file::seen,
                                 file::seen_ends};
  if (version >= 2) names.emplace_back(file::seen_values);
  for (const Part part : all_parts) {
    if (fits[part]) names.insert(names.end(), {file::user_factors[part], file::item_factors[part]});
  }
  return names;
}

bool is_model_file(const std::string& name) {
  return name == file::manifest || name == file::checksums ||
         std::ranges::contains(data_files({Fit{}, Fit{}, Fit{}}), name);
}

std::size_t columns_of(const Fit& fit) {
  return fit.rank + (fit.method == Method::explicit_als ? 2 : 0);
}

std::string to_text(const Manifest& manifest) {
  json root{{"format", format_name},
            {"version", latest_version},
            {"ratings", summary_to_json(manifest.summary)}};
  for (const Part part : all_parts) {
    if (manifest.fits[part]) root["fits"][part_names[part]] = fit_to_json(*manifest.fits[part]);
  }
  for (const auto& [name, record] : manifest.files) {
    root["files"][name] = {{"bytes", record.bytes},
                           {"checksum", fmt::format("{:016x}", record.checksum)}};
    if (record.first_block) root["files"][name]["first_block"] = *record.first_block;
  }
  const std::string rest = root.dump(2).substr(std::string_view("{\n").size()) + '\n';
  return checksum_line(rest) + rest;
}

Manifest parse_manifest(std::string_view text, const std::string& name) {
  const auto opens = [](char c) { return c == '[' || c == '{'; };
  if (text.size() > longest_manifest || std::ranges::count_if(text, opens) > most_brackets) {
    throw_damaged(name, "its manifest is past the limit of 16 MiB and 1,000 lists and objects");
  }
  try {
    const json root = json::parse(text);
    if (!root.is_object() || root.value("format", "") != format_name) {
      throw InputError(name + ": is not the manifest of a Hibana model");
    }
    const std::uint64_t version = whole_number(root, "version", 1);
    if (version > latest_version) {
      throw InputError(
          fmt::format("{}: the model has version {} and this Hibana reads up to version {}; {}",
                      name, version, latest_version, "upgrade Hibana or train the model again"));
    }
    const std::size_t head = std::min(text.size(), checksum_line("").size());
    if (text.substr(0, head) != checksum_line(text.substr(head))) {
      throw_damaged(name, "its checksum does not match");
    }
    return from_json(root, static_cast<int>(version));
  } catch (const BadSetting& bad) {
    throw_damaged(name, bad.symptom);
  } catch (const json::exception&) {
    throw_damaged(name, "it is not a whole manifest");
  }
}

void throw_damaged(const std::string& name, std::string_view symptom) {
  throw InputError(
      fmt::format("{}: the model is damaged: {}; restore it or train it again", name, symptom));
}

}  // namespace hibana::ml::detail
