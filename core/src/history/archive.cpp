// What `hibana history` serves. It holds a few open runs, and a short summary of the newest.

#include <fmt/format.h>

#include <algorithm>
#include <list>
#include <map>
#include <utility>

#include "hibana/errors.hpp"
#include "hibana/history.hpp"
#include "history/listing.hpp"
#include "history/liveness.hpp"
#include "history/log_reader.hpp"
#include "serving/site.hpp"
#include "storage/in_parallel.hpp"

namespace hibana {
namespace detail {
namespace {

constexpr std::size_t most_open = 4;
constexpr std::size_t most_listed = 1000;
constexpr std::size_t longest_listed_text = 1000;

/// A log, as far as it has been folded.
class OpenRun {
 public:
  OpenRun(std::string name, std::string log) : name_(std::move(name)), reader_(std::move(log)) {}

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const Overview& overview() const { return overview_; }

  /// Whether it was given up too soon: the log may have been mended, or its driver only silent.
  [[nodiscard]] bool must_start_over() {
    if (!given_up_) return false;
    try {
      bool more = false;
      reader_.read_on([&](const Event& /*event*/) { return !(more = true); });
      return more || driver_lives(reader_.head(), reader_.seconds());
    } catch (const Error&) {
      return true;
    }
  }

  /// Throws if nothing can be shown. After later damage, the page shows what came before it.
  void catch_up() {
    try {
      read_on();
      if (ended_ || driver_lives(reader_.head(), reader_.seconds())) return;
      read_on();  // It may have ended just now.
    } catch (const DamagedLog& damage) {
      if (reader_.head().version == 0) throw;
      overview_.hear({reader_.seconds(), event::Notice{damage.what()}});
      overview_.hear({reader_.seconds(), event::ApplicationEnded{damage.what()}});
    }
    given_up_ = !ended_;
    overview_.hear_no_more();
  }

 private:
  void read_on() {
    if (ended_) return;
    reader_.read_on([this](const Event& event) {
      overview_.hear(event);
      ended_ = std::holds_alternative<event::ApplicationEnded>(event.body);
      return !ended_;
    });
  }

  std::string name_;
  LogReader reader_;
  Overview overview_;
  bool ended_ = false;
  bool given_up_ = false;
};

/// Whether reading it again could tell nothing new.
bool is_settled(const ListedRun& run) {
  constexpr double an_hour = 3600;
  if (!run.problem.empty() || run.totals.state == RunState::running) return false;
  return run.totals.state != RunState::crashed ||
         seconds_since_1970() - (run.totals.time + run.totals.seconds) > an_hour;
}

class Archive final : public Site {
 public:
  explicit Archive(const std::string& place) : place_(place) {
    if (place_.is_one_log()) {
      run_named({});
    } else {
      std::ignore = place_.names();  // A folder that cannot be read is refused now.
    }
  }

  const Overview* run_named(const std::string& given) override {
    if (given.empty() && !place_.is_one_log()) return nullptr;
    const std::string name = place_.is_one_log() ? "" : given;
    open_.remove_if([&](OpenRun& run) { return run.name() == name && run.must_start_over(); });
    std::list<OpenRun> asked;  // If reading it fails, it is dropped.
    if (const auto held = std::ranges::find(open_, name, &OpenRun::name); held != open_.end()) {
      asked.splice(asked.end(), open_, held);
    } else {
      asked.emplace_back(name, place_.log_named(name));
    }
    asked.front().catch_up();
    open_.splice(open_.begin(), asked);
    if (open_.size() > most_open) open_.pop_back();
    return &open_.front().overview();
  }

  std::string list() override {
    std::vector<std::string> names = place_.names();
    const std::string title =
        names.size() <= most_listed
            ? place_.path()
            : fmt::format("{} (the newest {} of {})", place_.path(), most_listed, names.size());
    names.resize(std::min(names.size(), most_listed));
    std::vector<std::optional<ListedRun>> found(names.size());
    std::vector<std::size_t> unknown;
    for (std::size_t i = 0; i < names.size(); ++i) {
      const auto known = settled_.find(names[i]);
      known != settled_.end() ? void(found[i] = known->second) : unknown.push_back(i);
    }
    in_parallel(unknown.size(),
                [&](std::size_t i) { found[unknown[i]] = brief(names[unknown[i]]); });

    settled_.clear();
    std::vector<ListedRun> runs;
    for (auto& run : found) {
      if (run && is_settled(*run)) settled_.emplace(run->id, *run);
      if (run) runs.push_back(std::move(*run));
    }
    std::ranges::stable_sort(runs, std::greater(), [](auto& run) { return run.totals.time; });
    return runs_json(title, runs);
  }

 private:
  [[nodiscard]] std::optional<ListedRun> brief(const std::string& name) const {
    auto run = place_.summary_of(name);
    if (!run) return run;
    for (std::string* text : {&run->totals.name, &run->totals.version, &run->totals.error}) {
      if (text->size() > longest_listed_text) *text = text->substr(0, longest_listed_text) + "...";
      text->shrink_to_fit();
    }
    return run;
  }

  LogPlace place_;
  std::list<OpenRun> open_;  // The one that was last asked for is first.
  std::map<std::string, ListedRun> settled_;
};

}  // namespace
}  // namespace detail

std::unique_ptr<ServedPage> serve_history(const std::string& place, int port) {
  return detail::serve(std::make_shared<detail::Archive>(place), port);
}

}  // namespace hibana
