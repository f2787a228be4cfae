#include "hibana/context.hpp"

#include <algorithm>
#include <ranges>

#include "driver/driver.hpp"

namespace hibana {

Context::Context(Settings settings, Listener listener, std::vector<std::string> arguments)
    : settings_(std::move(settings)),
      arguments_(std::move(arguments)),
      driver_(std::make_shared<detail::Driver>(settings_, std::move(listener))) {}

Context::~Context() = default;

int Context::executors() const { return driver_->executors(); }
int Context::cores() const { return driver_->cores(); }

int Context::default_partitions() const {
  return settings_.partitions != 0 ? settings_.partitions : std::max(cores(), 1);
}

Dataset<std::int64_t> Context::range(std::int64_t end, int partitions) {
  const auto numbers = [](detail::Task& task, detail::Sink sink, std::int64_t size) {
    detail::Output<std::int64_t> output(task, sink);
    output.push_all(
        std::views::iota(detail::slice_start(size, task.partition(), task.partitions()),
                         detail::slice_start(size, task.partition() + 1, task.partitions())));
    output.flush();
  };
  return Dataset<std::int64_t>(detail::make_node(
      *this, "range", partitions, detail::Stream::bind(numbers, std::max<std::int64_t>(end, 0))));
}

std::shared_ptr<void> Context::subscribe(Listener listener) {
  return driver_->events().subscribe(std::move(listener));
}

void Context::publish(EventBody event) { driver_->events().publish(std::move(event)); }

}  // namespace hibana
