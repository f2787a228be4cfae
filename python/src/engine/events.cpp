// Events cross to Python as nested tuples, in the order of their fields. `hibana.events` names
// them.

#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <mutex>
#include <ranges>

#include "engine/application_state.hpp"
#include "engine/bindings.hpp"
#include "engine/errors.hpp"
#include "hibana/context.hpp"

namespace nb = nanobind;
using namespace nb::literals;

namespace hibana::python {
namespace {

template <class T>
nb::object to_python(const T& value) {
  if constexpr (std::is_enum_v<T>) {
    return nb::int_(std::to_underlying(value));
  } else if constexpr (std::is_arithmetic_v<T>) {
    return nb::cast(value);
  } else if constexpr (std::is_same_v<T, std::string>) {
    return readable(value);
  } else if constexpr (std::ranges::range<T>) {
    nb::list items;
    for (const auto& item : value) items.append(to_python(item));
    return items;
  } else {
    return std::apply([](const auto&... field) { return nb::make_tuple(to_python(field)...); },
                      detail::fields_of(value));
  }
}

/// Keeps the events from when it is made, until Python takes them.
class EventQueue {
 public:
  explicit EventQueue(Application& application) {
    const auto keep = [this, news = application.state().news](const Event& event) {
      const std::scoped_lock lock(mutex_);
      events_.push_back(event);
      news->note_event();
    };
    token_ = application.run([&](Context& context) { return context.subscribe(keep); });
  }

  /// For each: its place in `EventBody`, its time and its fields.
  nb::list take() {
    std::unique_lock lock(mutex_);
    const auto events = std::exchange(events_, {});
    lock.unlock();
    nb::list taken;
    for (const auto& [seconds, body] : events) {
      const auto fields = std::visit([](const auto& each) { return to_python(each); }, body);
      taken.append(nb::make_tuple(body.index(), seconds, fields));
    }
    return taken;
  }

  void close() { token_.reset(); }

 private:
  std::mutex mutex_;
  std::vector<Event> events_;
  std::shared_ptr<void> token_;
};

void publish_step(Application& application, std::string loop, std::int64_t step,
                  std::vector<std::pair<std::string, double>> values, std::int64_t last_step,
                  std::vector<double> partition_work) {
  application.run([&](Context& context) {
    context.publish(event::LoopStep{std::move(loop), step, std::move(values), last_step,
                                    std::move(partition_work)});
  });
}

}  // namespace

void bind_events(nb::module_& module) {
  nb::class_<EventQueue>(module, "EventQueue")
      .def(nb::init<Application&>(), "application"_a)
      .def("take", &EventQueue::take)
      .def("close", &EventQueue::close);
  module.def("publish_step", publish_step, "application"_a, "loop"_a, "step"_a, "values"_a,
             "last_step"_a, "partition_work"_a);
}

}  // namespace hibana::python
