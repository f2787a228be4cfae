#include "hibana/console.hpp"

#include <algorithm>
#include <mutex>
#include <utility>

#include "console/live_line.hpp"
#include "console/progress.hpp"
#include "hibana/io/escape.hpp"

namespace hibana {

std::optional<std::string> notice_in(const Event& event) {
  if (const auto* notice = std::get_if<event::Notice>(&event.body)) return notice->text;
  const auto* lost = std::get_if<event::ExecutorLost>(&event.body);
  if (lost == nullptr || lost->planned) return std::nullopt;
  return "executor " + std::to_string(lost->executor) + " was lost: " + lost->reason;
}

// An executor at work tells of its memory several times a second, so there is always an event to
// move the line on.
class Console::Screen {
 public:
  explicit Screen(Options options)
      : options_(std::move(options)), line_(options_.descriptor), live_(line_.possible()) {}

  void hear(const Event& event, bool shows_progress) {
    const std::scoped_lock lock(mutex_);
    if (const auto notice = notice_in(event); notice && !options_.notice_kind.empty()) {
      write_line(options_.notice_kind, *notice);
    }
    if (!shows_progress) return;
    progress_.hear(event);
    now_ = event.seconds;
    if (!live_) {
      log_if_due();
    } else if (std::holds_alternative<event::JobEnded>(event.body)) {
      line_.erase();                                       // The job's caller may print next.
      shown_at_ = progress_.in_loop_of_jobs() ? 0 : now_;  // Its next job draws at once.
    } else if (now_ - shown_at_ >= between_frames) {
      draw_if_wanted();
    }
  }

  void say(std::string_view kind, std::string_view text) {
    const std::scoped_lock lock(mutex_);
    write_line(kind, text);
  }

  void hold_line(bool held) {
    const std::scoped_lock lock(mutex_);
    held_ = held;
    held ? line_.erase() : draw_if_wanted();
  }

 private:
  static constexpr double between_frames = 0.1;

  void write_line(std::string_view kind, std::string_view text) {
    line_.erase();
    detail::write_fully(options_.descriptor, options_.prefix + escape_for_terminal(kind) + ": " +
                                                 escape_for_terminal(text) + '\n');
  }

  // The line would only flicker for a series of very short jobs.
  void draw_if_wanted() {
    constexpr double shortest_run = 0.5;
    constexpr double shortest_job = 0.2;
    const auto job_began = progress_.job_began();
    if (!live_ || held_ || !job_began || !progress_.has_stage() ||
        now_ - *job_began < shortest_job || now_ - progress_.run_began() < shortest_run) {
      return;
    }
    const auto [text, fraction] = progress_.status(now_);
    line_.draw(text, fraction);
    shown_at_ = now_;
  }

  // Each pause is as long as the run was before it, within these bounds.
  void log_if_due() {
    constexpr double shortest_pause = 10;
    constexpr double longest_pause = 300;
    const double began = progress_.run_began();
    const double latest = std::max(shown_at_, began);
    if (now_ - latest < std::clamp(latest - began, shortest_pause, longest_pause)) return;
    if (!progress_.has_stage()) return;
    write_line("progress", progress_.status(now_).text);
    shown_at_ = now_;
  }

  const Options options_;
  std::mutex mutex_;
  detail::LiveLine line_;
  const bool live_;
  detail::Progress progress_;
  double now_ = 0;
  double shown_at_ = 0;
  bool held_ = false;
};

Console::Console(Options options) : screen_(std::make_unique<Screen>(std::move(options))) {}

Console::~Console() = default;

Listener Console::listener(bool progress) {
  return [screen = screen_.get(), progress](const Event& event) { screen->hear(event, progress); };
}

void Console::say(std::string_view kind, std::string_view text) { screen_->say(kind, text); }

void Console::hold_line(bool held) { screen_->hold_line(held); }

}  // namespace hibana
