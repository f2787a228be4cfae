#pragma once

#include <atomic>
#include <optional>
#include <string>
#include <vector>

#include "command_line.hpp"
#include "hibana/function_ref.hpp"
#include "hibana/io/atomic_output.hpp"
#include "hibana/page.hpp"
#include "report/excerpt.hpp"

namespace hibana::cli {

/// The page of --report, as it is gathered during a run. web/report/ draws it.
class Report {
 public:
  /// Refuses at once a file that cannot be written.
  explicit Report(const SharedFlags& flags);

  /// From any thread.
  void hear(const Event& event);

  /// Does work for the report alone, which the run's views leave out.
  void aside(FunctionRef<void()> work);
  [[nodiscard]] bool is_aside() const { return aside_; }

  /// Parts are shown in order, above the result.
  void add(PageSection part) { parts_.push_back(std::move(part)); }
  void add(std::string view, std::string title, const JsonText& json) {
    add({std::move(view), std::move(title), json.str()});
  }

  /// Call it once the context has ended. `timings` is JSON.
  void write(const std::string& timings, const std::optional<std::string>& failed_check);

  std::optional<Excerpt> result;

 private:
  [[nodiscard]] std::string command_line() const;
  [[nodiscard]] std::string without_secrets(const std::string& word) const;

  const SharedFlags& flags_;
  AtomicFile file_;
  std::vector<PageSection> parts_;
  Overview run_;
  std::atomic<bool> aside_ = false;
  std::atomic<double> seconds_aside_ = 0;
  // Listeners are called one at a time, and these are read only after the last.
  std::vector<std::pair<std::string, std::string>> settings_;
  std::vector<std::string> notices_;
};

}  // namespace hibana::cli
