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
bool Context::is_local() const { return detail::master_of(settings_).processes == 0; }
int Context::cores() const { return driver_->cores(); }

NetworkUse network_use(const Context& context) { return context.driver()->network_use(); }

int Context::default_partitions() const {
  return settings_.partitions != 0 ? settings_.partitions : std::max(cores(), 1);
}

Dataset<std::int64_t> Context::range(std::int64_t end, int partitions) {
  return range(0, end, 1, partitions);
}

Dataset<std::int64_t> Context::range(std::int64_t begin, std::int64_t end, std::int64_t step,
                                     int partitions) {
  if (step == 0) throw InputError("a range's step cannot be 0");
  const __int128_t size = (__int128_t{end} - begin + step - (step > 0 ? 1 : -1)) / step;
  if (size > INT64_MAX) throw InputError("a range has too many numbers to count in 64 bits");
  // Unsigned, since a product may wrap on the way to a number in the range.
  const auto numbers = [](detail::Task& task, detail::Sink sink, std::uint64_t first,
                          std::uint64_t stride, std::int64_t count) {
    detail::Output<std::int64_t> output(task, sink);
    const auto start = [&](int part) {
      return detail::slice_start(count, part, task.partitions());
    };
    for (const auto i : std::views::iota(start(task.partition()), start(task.partition() + 1))) {
      output.push(static_cast<std::int64_t>(first + stride * i));
    }
    output.flush();
  };
  const auto count = static_cast<std::int64_t>(std::max<__int128_t>(size, 0));
  return Dataset<std::int64_t>(detail::make_node(
      *this, "range", partitions, detail::Stream::bind(numbers, begin, step, count)));
}

std::shared_ptr<ServedPage> live_page(const Context& context) {
  return context.driver()->observers().page();
}

std::shared_ptr<ServedPage> page_to_keep(const Context& context) {
  return context.settings().service("hibana.ui.wait") == "true" ? live_page(context) : nullptr;
}

std::string Context::page_address() const {
  const auto page = live_page(*this);
  return page ? page->address() : "";
}

void note_failure(Context& context, std::string error) {
  context.driver()->observers().note_failure(std::move(error));
}

std::shared_ptr<void> Context::subscribe(Listener listener) {
  return driver_->events().subscribe(std::move(listener));
}

void Context::publish(EventBody event) { driver_->events().publish(std::move(event)); }

}  // namespace hibana
