#include "report/report.hpp"

#include <algorithm>
#include <experimental/scope>

#include "hibana/stopwatch.hpp"

namespace hibana::cli {
namespace {

constexpr std::size_t most_notices = 50;
constexpr std::string_view hidden = "(hidden)";

std::string as_typed(const std::string& word) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || c >= 0x80 || std::string_view("%+,-./:=@_").contains(char(c));
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? R"('\'')" : std::string(1, c);
  return quoted + '\'';
}

}  // namespace

Report::Report(const SharedFlags& flags) : flags_(flags), file_(flags.report.value()) {}

void Report::hear(const Event& event) {
  if (aside_) return;
  if (const auto* start = std::get_if<event::ApplicationStarted>(&event.body)) {
    settings_ = start->settings;
  }
  const auto* notice = std::get_if<event::Notice>(&event.body);
  if (notice != nullptr && notices_.size() < most_notices) notices_.push_back(notice->text);
  if (seconds_aside_ == 0) return run_.hear(event);
  run_.hear({event.seconds - seconds_aside_, event.body});
}

void Report::aside(FunctionRef<void()> work) {
  aside_ = true;
  const hibana::Stopwatch watch;
  const std::experimental::scope_exit back([&] {
    seconds_aside_ += watch.seconds();
    aside_ = false;
  });
  work();
}

/// A setting appears only as the run's own list has it, which hides secrets.
std::string Report::without_secrets(const std::string& word) const {
  const auto shown = [&](const std::string& key) {
    const auto found = std::ranges::find(settings_, key, &decltype(settings_)::value_type::first);
    return found == settings_.end() ? std::string(hidden) : found->second;
  };
  for (const std::string flag : {"", "--conf="}) {
    for (const std::string& setting : flags_.settings) {
      const std::string key = setting.substr(0, setting.find('='));
      if (word == flag + setting) return flag + key + '=' + shown(key);
    }
  }
  // The user and password of a URL.
  const std::size_t end = word.rfind('@');
  const std::size_t start = word.rfind("://", end);
  if (end == std::string::npos || start == std::string::npos) return word;
  return word.substr(0, start + 3) + std::string(hidden) + word.substr(end);
}

std::string Report::command_line() const {
  std::string line = "hibana";
  for (const std::string& word : flags_.words) line += ' ' + as_typed(without_secrets(word));
  return line;
}

void Report::write(const std::string& timings, const std::optional<std::string>& failed_check) {
  const auto part = [](const PageSection& one) {
    return JsonText::object(
        {{"view", one.view}, {"title", one.title}, {"data", JsonText::verbatim(one.json)}});
  };
  const JsonText all = JsonText::object({{"command", command_line()},
                                         {"failedCheck", failed_check.value_or("")},
                                         {"parts", JsonText::each(parts_, part)},
                                         {"result", result ? result->json() : JsonText()},
                                         {"timings", JsonText::verbatim(timings)},
                                         {"notices", JsonText::each(notices_)},
                                         {"noticeCount", run_.totals().notices}});
  file_.write(self_contained_page({.title = "hibana " + flags_.words.at(0),
                                   .sections = {{"report", "Report", all.str()}},
                                   .run = &run_}));
  file_.commit();
}

}  // namespace hibana::cli
