#include "hadoop/web_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "hadoop/spool.hpp"
#include "hibana/io/paths.hpp"

namespace hibana::detail {
namespace {

class RangeReader final : public hibana::FileReader {
 public:
  RangeReader(NameNodes& nodes, HdfsStatus status) : nodes_(nodes), status_(std::move(status)) {}

  [[nodiscard]] const FileFacts& facts() const override { return status_.facts; }

  std::size_t read_at(std::uint64_t offset, std::span<char> out) const override {
    if (offset >= facts().size || out.empty()) return 0;
    out = out.first(std::min<std::uint64_t>(out.size(), facts().size - offset));
    std::size_t filled = 0;
    bool tried = false;
    const auto rest_of_range = [&] {
      if (std::exchange(tried, true)) expect_same_file();  // A shorter one has no such range.
      return Operation{
          "GET", facts().path,
          fmt::format("OPEN&offset={}&length={}", offset + filled, out.size() - filled)};
    };
    const auto take = [&](std::string_view piece) {
      filled += piece.copy(out.data() + filled, out.size() - filled);
      return filled < out.size();
    };
    nodes_.visit_data_node(
        facts().path, rest_of_range,
        [&](const auto& client, const auto& request) { return client.stream(request, take); });
    expect_same_file();
    if (filled < out.size()) fail_as_changed();
    return filled;
  }

 private:
  /// Each range is asked for by name, and the name may have passed to another file.
  void expect_same_file() const {
    const auto now = status_of(nodes_, facts().path);
    if (!now || now->inode != status_.inode || now->facts.size < facts().size) fail_as_changed();
  }

  [[noreturn]] void fail_as_changed() const {
    throw InputError(facts().path + ": the file changed while it was being read");
  }

  NameNodes& nodes_;
  HdfsStatus status_;
};

/// Sends the whole file in one request, which can be repeated. An append that broke off could not
/// be, until its lease had run out.
class WholeWriter final : public FileWriter {
 public:
  WholeWriter(NameNodes& nodes, Operation creation)
      : nodes_(nodes), creation_(std::move(creation)), spool_(creation_.url) {}

  void write(std::string_view bytes) override { spool_.append(bytes); }

  void close() override {
    const auto send = [&](const http::Client& client, http::Request request) {
      request.headers = {"Content-Type: application/octet-stream"};
      request.large_body = {spool_.size(), [&](std::uint64_t offset, std::span<char> out) {
                              return spool_.read_at(offset, out);
                            }};
      return client.send(request);
    };
    nodes_.visit_data_node(creation_.url, [&] { return creation_; }, send);
  }

 private:
  NameNodes& nodes_;
  Operation creation_;
  Spool spool_;
};

}  // namespace

HdfsStatus status_from(const nlohmann::json& status, std::string url) {
  if (!status.contains("type")) {
    throw InputError(url + ": the server does not answer as WebHDFS does; check the port");
  }
  constexpr std::uint64_t zero = 0;
  return {.facts = {.path = std::move(url),
                    .folder = status["type"] == "DIRECTORY",
                    .size = status.value("length", zero),
                    .version = status.value("modificationTime", zero)},
          .inode = status.value("fileId", zero),
          .permission = status.value("permission", "")};
}

std::optional<HdfsStatus> status_of(NameNodes& nodes, const std::string& url) {
  try {
    const auto answer = nodes.ask({"GET", url, "GETFILESTATUS"});
    return status_from(answer.contains("FileStatus") ? answer["FileStatus"] : answer, url);
  } catch (const Refusal& refusal) {
    if (!refusal.missing()) throw;
    return std::nullopt;
  }
}

std::unique_ptr<hibana::FileReader> open_in_hdfs(NameNodes& nodes, const std::string& url) {
  auto status = status_of(nodes, url);
  if (!status) throw InputError(url + ": cannot read: No such file or directory");
  if (status->facts.folder) throw InputError(url + ": cannot read: Is a directory");
  return std::make_unique<RangeReader>(nodes, std::move(*status));
}

std::unique_ptr<FileWriter> create_in_hdfs(NameNodes& nodes, const std::string& url,
                                           std::string parameters) {
  // So that a job learns of a forbidden folder before its work.
  nodes.ask({"GET", parent_of(url), "CHECKACCESS&fsaction=-wx"});
  // A task that outlives its job must not bring back the job's folder.
  parameters.insert(0, "CREATE&overwrite=true&createparent=false");
  return std::make_unique<WholeWriter>(nodes, Operation{"PUT", url, std::move(parameters)});
}

}  // namespace hibana::detail
