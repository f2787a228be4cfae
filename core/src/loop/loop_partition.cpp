#include "loop/loop_partition.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "executor/memory_news.hpp"
#include "hibana/errors.hpp"

namespace hibana {

void Peer::check_one_each(std::size_t messages) const {
  if (std::cmp_not_equal(messages, count())) {
    throw JobError(
        fmt::format("exchange takes one message for each of the loop's {} partitions, not {}",
                    count(), messages));
  }
}

namespace detail {

LoopPartition::LoopPartition(LoopSite& loop, int index)
    : loop_(loop),
      run_{loop.site, loop.stage, loop.cancelled, {loop.site, loop.stage, index}},
      task_(run_, loop.stage.root, index),
      checkpointer_(*this, index, loop.site.config, loop.stage) {}

Rounds<Sheet> LoopPartition::run_body() {
  if (checkpointer_.may_resume()) co_await checkpointer_.load();
  co_return co_await std::get<Resident>(task_.step().compute)(task_, *this);
}

Frame LoopPartition::advance(std::span<Frame> arrived, double waited) {
  waited_ += waited;
  const InputMeter::Scope metered(run_.meter);
  if (body_) {
    receive(arrived);
    next_.resume();
  } else {
    body_.emplace(run_body());
    body_->await_suspend(std::noop_coroutine());
  }
  run_.meter.catch_up();

  Frame frame{.epoch = loop_.stage.id, .partitions = count(), .from = index(), .round = round_++};
  if (finished()) {
    hold_memory(0);
    task_.keep(body_->await_resume());
    frame.finished = true;
    return frame;
  }
  frame.letters = std::move(mail_->letters);
  if (!mail_->notices.empty()) frame.notice = std::move(mail_->notices.front());
  // One clock decides, and all partitions hear of it in the same round.
  frame.checkpoint_due = index() == 0 && !checkpoint_due_ && checkpointer_.overdue();
  return frame;
}

void LoopPartition::receive(std::span<Frame> arrived) {
  mail_->letters.resize(arrived.size());
  mail_->notices.resize(arrived.size());
  for (Frame& frame : arrived) {
    if (frame.finished) {
      throw JobError(
          fmt::format("partition {} of a loop returned while partition {} waited for it; "
                      "all must take the same number of rounds",
                      frame.from, index()));
    }
    if (!frame.letters.empty()) mail_->letters[frame.from] = std::move(frame.letters[index()]);
    mail_->notices[frame.from] = frame.notice;
    checkpoint_due_ = checkpoint_due_ || frame.checkpoint_due;
  }
}

void LoopPartition::end_round(Mail& mail, std::coroutine_handle<> next) noexcept {
  mail_ = &mail;
  next_ = next;
}

void LoopPartition::publish(EventBody event) {
  std::optional<std::int64_t> number;
  if (auto* step = std::get_if<event::LoopStep>(&event)) {
    number = step->step;
    step->stage = loop_.stage.id;
    step->waiting = std::exchange(waited_, 0);
    step->computing = std::max(std::exchange(since_step_, {}).seconds() - step->waiting, 0.0);
  }
  loop_.site.report(std::move(event));
  if (number) kill_if_fatal(*number);
}

// Word goes the way of the frames, so the victim cannot end another round.
void LoopPartition::kill_if_fatal(std::int64_t step) {
  for (const FatalStep& fatal : loop_.stage.fatal_steps) {
    if (step < fatal.step) continue;
    if (fatal.executor == loop_.site.config.id) die();
    loop_.site.transport->post(fatal.executor, {.fatal = true});
  }
}

void LoopPartition::discard() {
  body_.reset();
  hold_memory(0);
}

void LoopPartition::hold_memory(std::uint64_t bytes) {
  loop_.site.budget->give_back(Budget::Use::loop, std::exchange(memory_held_, 0));
  if (bytes > 0) loop_.site.budget->take(Budget::Use::loop, bytes);
  memory_held_ = bytes;
}

void LoopPartition::require_memory(std::uint64_t bytes, std::string_view purpose) {
  const std::uint64_t needed = loop_.memory_needed += bytes - std::exchange(memory_needed_, bytes);
  const std::uint64_t budget = loop_.site.config.memory;
  if (needed <= budget) {
    hold_memory(bytes);
    offer_memory_news(loop_.site);
    return;
  }
  // The partitions that have not spoken yet will need about as much as this one.
  const auto here = std::ranges::count(loop_.stage.placement, loop_.site.config.id);
  const std::uint64_t expected = std::max(needed, bytes * static_cast<std::uint64_t>(here));
  throw TooLarge(
      fmt::format("{} needs about {} MB on an executor that has {} MB; "
                  "give executors more memory, or use more of them",
                  purpose, (expected >> 20U) + 1, budget >> 20U));
}

bool LoopPartition::read_checkpoint(FunctionRef<void(Reader&)> read) {
  return checkpointer_.restore(read);
}

std::string LoopPartition::write_checkpoint(FunctionRef<void(Writer&)> write) {
  return checkpointer_.write(write);
}

void LoopPartition::commit_checkpoint(const Gathered<std::string>& errors) {
  checkpoint_due_ = false;
  checkpointer_.commit(errors);
}

}  // namespace detail
}  // namespace hibana
