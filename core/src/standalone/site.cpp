// Cluster mode. The record names the worker that keeps the driver, so no master is needed later.

#include "standalone/site.hpp"

#include <fmt/format.h>

#include <fstream>

#include "hibana/errors.hpp"
#include "standalone/survey.hpp"
#include "submit/remote_site.hpp"

namespace hibana::detail::standalone {
namespace {

template <class Kind>
Kind answer_of(Caller& caller, const std::string& worker) {
  auto answer = receive(caller);
  if (!answer) {
    throw JobError(
        fmt::format("the worker {} does not answer ({})", worker, caller.cause_of_end()));
  }
  if (const auto* refused = std::get_if<Refused>(&*answer)) {
    throw JobError(fmt::format("the worker {} refused: {}", worker, refused->reason));
  }
  return std::get<Kind>(std::move(*answer));
}

class WorkerSite final : public RemoteSite {
  std::string launch(const ApplicationRecord& record, const Terms& terms,
                     const Bundle& bundle) override {
    const std::string archive = bundle.pack(true);
    const Masters masters(terms.settings.master);
    const Claim claim =
        claim_for_driver(survey(masters), terms.settings, master_of(terms.settings), terms.driver);
    record.put("worker", claim.home);
    record.put("secret-file", masters.secret_path);

    const auto caller = connect(claim.home, masters.access, Call::cluster);
    std::ifstream file(archive);
    for (bool more = send(*caller, Keep{claim}); more;) {
      std::string piece(chunk_size / 2, '\0');
      piece.resize(file.read(piece.data(), std::ssize(piece)).gcount());
      if (piece.empty() && !file.eof()) throw JobError(archive + ": cannot read");
      more = send(*caller, Bytes{piece}) && !piece.empty();
    }
    answer_of<Accepted>(*caller, claim.home);
    return claim.id;
  }

  Sighting look(const ApplicationRecord& record) override {
    const auto news = ask(record, {.verb = Query::Verb::look});
    if (!news) {
      return {.last_words = "its worker, " + record.get("worker") + ", has died or is cut off"};
    }
    Sighting seen{.state = news->state, .exit_status = news->exit_status};
    (news->state == ApplicationState::queued ? seen.waiting_for : seen.last_words) = news->text;
    return seen;
  }

  std::string read_log(const ApplicationRecord& record, Log log, std::uint64_t offset) override {
    const Stream stream = log == Log::output ? Stream::output : Stream::errors;
    return ask(record, {.verb = Query::Verb::read, .stream = stream, .offset = offset})
        .value_or({})
        .text;
  }

  void ask_to_stop(const ApplicationRecord& record) override {
    ask(record, {.verb = Query::Verb::stop});
  }

  // A worker ends a driver that it forgets.
  void stop_if_found(const ApplicationRecord& record) override { release(record); }

  void release(const ApplicationRecord& record) override {
    ask(record, {.verb = Query::Verb::forget});
  }

  /// Nothing if the worker does not answer, and the master has lost it too.
  std::optional<News> ask(const ApplicationRecord& record, Query query) {
    const std::string worker = record.get("worker");
    if (gone_.contains(worker)) return std::nullopt;
    const Masters masters(record.get("master"), record.get("secret-file"));
    query.id = record.get("handle");
    try {
      auto& caller = callers_[worker];
      if (!caller) caller = connect(worker, masters.access, Call::cluster);
      send(*caller, query);
      return answer_of<News>(*caller, worker);
    } catch (const JobError&) {
      callers_.erase(worker);
      if (survey(masters).total.contains(worker)) throw;
      gone_.insert(worker);
      return std::nullopt;
    }
  }

  std::map<std::string, std::unique_ptr<Caller>> callers_;
  std::set<std::string> gone_;
};

}  // namespace

std::unique_ptr<DriverSite> make_site() { return std::make_unique<WorkerSite>(); }

}  // namespace hibana::detail::standalone
