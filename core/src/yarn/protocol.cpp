#include "yarn/protocol.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "cluster/losses.hpp"
#include "text/base64.hpp"

namespace hibana::detail::yarn {
namespace {

// From YARN's ContainerExitStatus.
constexpr int past_virtual_memory = -103;
constexpr int past_physical_memory = -104;

std::string_view before(std::string_view text, std::string_view mark) {
  return text.substr(0, text.find(mark));
}

Loss cause_of(const News& end) {
  const std::string gist = gist_of(end.text);
  if (end.status >= 0) return loss_by_status(end.status, "it", gist);
  if (end.status == past_virtual_memory || end.status == past_physical_memory) {
    return {fmt::format("{} Raise hibana.executor.memory", gist)};
  }
  return {"YARN says: " + gist};
}

}  // namespace

std::uint64_t megabytes_of(Share share) { return (share.memory + mebibyte - 1) / mebibyte; }

std::string invitation_to(const std::string& host, int port, const Access& access) {
  const auto patience = static_cast<int>(std::clamp(access.patience, 1.0, 30'000.0));
  return fmt::format("{}\n{}\n{}\n{}\n{}", host, port, patience, access.secret, access.certificate);
}

std::string order_of_executors(Share each, const StagedFile& bundle) {
  return fmt::format("executors {} {} {} {} {}\n", megabytes_of(each), each.cores,
                     to_base64(bundle.url), bundle.size, bundle.timestamp);
}

std::string order_to_start(const Ticket& ticket) {
  return fmt::format("start {} {}\n", ticket.config.id, to_base64(bytes_of(ticket)));
}

std::string order_to_stop(ExecutorId executor) { return fmt::format("stop {}\n", executor); }

std::string order_to_end(bool succeeded) { return succeeded ? "end SUCCEEDED\n" : "end FAILED\n"; }

News read_news(const std::string& line) {
  std::istringstream words(line);
  std::string kind;
  News news;
  words >> kind >> news.executor;
  news.ended = kind == "ended";
  if (news.ended) words >> news.status;
  std::getline(words >> std::ws, news.text);
  return news;
}

Loss loss_of(const News& end, const std::string& place) {
  Loss loss = cause_of(end);
  if (!place.empty()) loss.reason += fmt::format(" ({})", place);
  return loss;
}

// A node says twice over how a container ended, and quotes the end of its errors each time.
std::string gist_of(std::string_view diagnostics) {
  constexpr std::string_view errors = " bytes of stderr :";
  if (const auto last = diagnostics.rfind(errors); last != std::string_view::npos) {
    diagnostics = diagnostics.substr(last + errors.size());
  }
  diagnostics = before(diagnostics, "Dump of the process-tree");
  diagnostics = before(diagnostics, "For more detailed output");
  std::istringstream words{std::string(diagnostics)};
  std::string gist;
  for (std::string word; words >> word;) gist += gist.empty() ? word : ' ' + word;
  return gist;
}

}  // namespace hibana::detail::yarn
