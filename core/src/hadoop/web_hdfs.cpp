#include "hadoop/web_hdfs.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <map>
#include <mutex>
#include <nlohmann/json.hpp>
#include <utility>

#include "hadoop/web_files.hpp"
#include "hibana/io/paths.hpp"

namespace hibana::detail {
namespace {

/// From `077`, or from what is allowed, as in `u=rwx,g=rx,o=`.
unsigned umask_of(const HadoopConfiguration& configuration) {
  const std::string text = configuration.get("fs.permissions.umask-mode", "022");
  if (!text.contains('=')) return std::strtoul(text.c_str(), nullptr, 8);
  unsigned allowed = 0;
  unsigned who = 0;
  const std::map<char, unsigned> classes{{'u', 0700}, {'g', 070}, {'o', 07}, {'a', 0777}};
  const std::map<char, unsigned> rights{{'r', 0444}, {'w', 0222}, {'x', 0111}};
  for (const char letter : text) {
    if (letter == ',') who = 0;
    if (classes.contains(letter)) who |= classes.at(letter);
    if (rights.contains(letter)) allowed |= who & rights.at(letter);
  }
  return 0777 & ~allowed;
}

/// Some operations fail with status 200 and this.
bool says_no(const nlohmann::json& answer) {
  return answer.contains("boolean") && answer["boolean"] == false;
}

class WebHdfs final : public FileSystem {
 public:
  explicit WebHdfs(const StorageSettings& settings)
      : configuration_(HadoopConfiguration::captured(settings)), umask_(umask_of(configuration_)) {
    if (const auto given = settings.find("hibana.hdfs.timeout"); given != settings.end()) {
      seconds_ = std::strtod(given->second.c_str(), nullptr);
    }
  }

  std::optional<FileFacts> look(const std::string& path) override {
    const auto status = status_of(nodes_for(path), path);
    return status ? std::optional(status->facts) : std::nullopt;
  }

  std::vector<FileFacts> list(const std::string& folder) override {
    std::vector<FileFacts> entries;
    for (std::string query = "LISTSTATUS_BATCH";;) {
      auto page = nodes_for(folder).ask({"GET", folder, query})["DirectoryListing"];
      std::string name;
      for (const auto& entry : page["partialListing"]["FileStatuses"]["FileStatus"]) {
        name = entry.value("pathSuffix", "");
        if (name.empty()) throw InputError(folder + ": cannot read: Not a directory");
        entries.push_back(status_from(entry, join_path(folder, name)).facts);
      }
      if (name.empty() || page["remainingEntries"] == 0) return entries;
      // Hadoop 3.5 ignores `startAfter`, as its manual spells it.
      const std::string next = "LISTSTATUS_BATCH&startafter=" + http::escape(name);
      if (std::exchange(query, next) == next) {
        throw JobError(folder + ": the server gives the same page of the listing again");
      }
    }
  }

  std::unique_ptr<hibana::FileReader> open(const std::string& path) override {
    return open_in_hdfs(nodes_for(path), path);
  }

  std::unique_ptr<FileWriter> create(const std::string& path) override {
    std::string parameters = permission(0666);
    if (const auto copies = configuration_.get("dfs.replication"); !copies.empty()) {
      parameters += "&replication=" + http::escape(copies);
    }
    return create_in_hdfs(nodes_for(path), path, parameters);
  }

  void make_folder(const std::string& path) override {
    if (says_no(nodes_for(path).ask({"PUT", path, "MKDIRS" + permission(0777)}))) {
      throw InputError(path + ": cannot write: HDFS did not make the folder");
    }
  }

  bool rename(const std::string& from, const std::string& to) override {
    // A gateway ignores the option below, and would move `from` into a folder at `to`.
    if (look(to)) return false;
    try {
      move(from, to, "NONE");
      return true;
    } catch (const Error&) {
      if (!look(to) || !look(from)) throw;
      return false;
    }
  }

  void replace(const std::string& from, const std::string& to) override {
    const auto old = status_of(nodes_for(to), to);
    if (old) set_permission(from, old->permission);
    if (old && !old->facts.folder) return move(from, to, "OVERWRITE");
    FileSystem::replace(from, to);
  }

  void remove(const std::string& path) override {
    try {
      nodes_for(path).ask({"DELETE", path, "DELETE&recursive=true"});
    } catch (const Refusal& refusal) {
      if (!refusal.missing()) throw;
    }
  }

  void make_private(const std::string& folder) override { set_permission(folder, "700"); }

  std::string canonical(const std::string& path) override {
    return FileSystem::canonical(nodes_for(path).service().root + path_in_hdfs(path));
  }

 private:
  NameNodes& nodes_for(const std::string& path) {
    const std::string root(url_root(path));
    const std::scoped_lock lock(mutex_);
    if (!services_.contains(root)) {
      services_.try_emplace(root, find_name_service(configuration_, root), configuration_,
                            seconds_);
    }
    return services_.at(root);
  }

  /// WebHDFS applies no mask itself. A folder's default ACL takes the mask's place.
  [[nodiscard]] std::string permission(unsigned mode) const {
    return fmt::format("&permission={:o}&unmaskedpermission={:o}", mode & ~umask_, mode);
  }

  void set_permission(const std::string& path, const std::string& octal) {
    nodes_for(path).ask({"PUT", path, "SETPERMISSION&permission=" + http::escape(octal)});
  }

  /// With any option, HDFS fails where it would otherwise move `from` into a folder at `to`.
  void move(const std::string& from, const std::string& to, std::string_view option) {
    NameNodes& nodes = nodes_for(from);
    if (nodes.service().origins != nodes_for(to).service().origins) {
      throw InputError(fmt::format("{}: cannot move it to another HDFS, as {}", from, to));
    }
    const auto query = fmt::format("RENAME&renameoptions={}&destination={}", option,
                                   http::escape(path_in_hdfs(to), "/"));
    bool repeated = false;
    try {
      if (!says_no(nodes.ask({"PUT", from, query}, &repeated))) return;
      throw Refusal(fmt::format("{}: HDFS did not move it to {}", from, to), false);
    } catch (const Refusal&) {
      // The first try may have done it, with only the answer lost.
      if (!repeated || look(from) || !look(to)) throw;
    }
  }

  HadoopConfiguration configuration_;
  unsigned umask_;
  double seconds_ = 60;
  std::mutex mutex_;
  std::map<std::string, NameNodes> services_;
};

}  // namespace

std::unique_ptr<FileSystem> make_web_hdfs(const StorageSettings& settings) {
  return std::make_unique<WebHdfs>(settings);
}

}  // namespace hibana::detail
