#include "application.hpp"

#include <nanobind/nanobind.h>

#include <chrono>
#include <exception>

#include "engine/application_state.hpp"
#include "engine/errors.hpp"
#include "hibana/cancellation.hpp"
#include "hibana/context.hpp"
#include "hibana/resource_manager.hpp"
#include "hibana/signals.hpp"

namespace nb = nanobind;

namespace hibana::python {
namespace {

using State = Application::State;

/// Keeps the context alive for one call, and lets others cancel it.
class Visit {
 public:
  explicit Visit(State& state) : state_(state) {
    if (state.forked()) throw JobError("a forked process cannot use its parent's SparkContext");
    const std::scoped_lock lock(state.mutex);
    if (!state.context) throw JobError("the SparkContext was stopped; make a new one");
    context_ = state.context;
    call_ = state.calls.insert(state.calls.end(), {.thread = PyThread_get_thread_ident()});
  }
  Visit(const Visit&) = delete;
  Visit& operator=(const Visit&) = delete;
  ~Visit() {
    const std::scoped_lock lock(state_.mutex);
    state_.calls.erase(call_);
  }

  void run(FunctionRef<void(Context&)> work) const {
    const CancelScope scope(*context_, call_->stop.get_token());
    work(*context_);
  }
  void cancel() const { call_->stop.request_stop(); }

 private:
  State& state_;
  std::shared_ptr<Context> context_;
  std::list<State::Call>::iterator call_;
};

unsigned long main_thread() {
  static std::atomic<unsigned long> known = 0;
  if (known == 0) {
    known = nb::cast<unsigned long>(
        nb::module_::import_("threading").attr("main_thread")().attr("ident"));
  }
  return known;
}

/// Runs signal handlers and delivers news until the work is done. What they raise cancels it.
void attend(const std::future<void>& done, const Visit& visit, News& news) {
  news.console.hold_line(false);
  const std::unique_ptr<Console, void (*)(Console*)> until_done(
      &news.console, [](Console* console) { console->hold_line(true); });
  try {
    while (true) {
      {
        const nb::gil_scoped_release released;
        if (done.wait_for(std::chrono::milliseconds(20)) == std::future_status::ready) return;
      }
      if (news.any()) {
        news.console.hold_line(true);
        news.deliver();
        news.console.hold_line(false);
      }
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
    }
  } catch (...) {
    const nb::gil_scoped_release released;
    visit.cancel();
    done.wait();
    throw;
  }
}

}  // namespace

void News::add_notice(std::string text) {
  const std::scoped_lock lock(mutex_);
  waiting_.push_back(std::move(text));
  any_ = true;
}

void News::deliver() {
  any_ = false;
  std::unique_lock lock(mutex_);
  const auto texts = std::exchange(waiting_, {});
  lock.unlock();
  for (const std::string& text : texts) {
    nb::module_::import_("logging").attr("getLogger")("hibana").attr("warning")(readable(text));
  }
  if (subscribed_) nb::module_::import_("hibana._subscriptions").attr("deliver")();
}

Application::State::State(Settings settings, WorkerCommand worker_command)
    : workers(std::make_shared<WorkerPool>(std::move(worker_command))) {
  clean_up_on_signals();
  const QueueWatch heeding_ctrl_c([this] {
    const nb::gil_scoped_acquire held;
    news->deliver();
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
  });
  auto listener = [heard = news,
                   show = news->console.listener(settings.progress)](const Event& event) {
    show(event);
    if (auto notice = notice_in(event)) heard->add_notice(*std::move(notice));
  };
  context = std::make_shared<Context>(std::move(settings), std::move(listener));
}

void Application::State::cancel(unsigned long thread) {
  const std::scoped_lock lock(mutex);
  for (Call& call : calls) {
    if (thread == 0 || call.thread == thread) call.stop.request_stop();
  }
}

void Application::State::stop() {
  if (forked()) return;
  std::unique_lock lock(mutex);
  const auto last = std::move(context);
  lock.unlock();
  cancel(0);
  workers->close();
}

Application::Application(std::unique_ptr<State> state) : state_(std::move(state)) {}

Application::~Application() {
  // A fork has none of the threads that the engine would wait for.
  if (state_->forked()) std::ignore = state_.release();
}

void Application::run_void(FunctionRef<void(Context&)> work) {
  thread_local bool attending = false;  // A signal handler may call again.
  const Visit visit(*state_);
  std::packaged_task<void()> task([&] { visit.run(work); });
  std::future<void> done;
  if (PyThread_get_thread_ident() == main_thread() && !attending) {
    done = state_->deputy.start(std::move(task));
    attending = true;
    const std::unique_ptr<bool, void (*)(bool*)> until_done(&attending,
                                                            [](bool* flag) { *flag = false; });
    attend(done, visit, *state_->news);
  } else {
    const nb::gil_scoped_release released;
    done = task.get_future();
    task();
  }
  state_->news->deliver();
  done.get();
}

}  // namespace hibana::python
