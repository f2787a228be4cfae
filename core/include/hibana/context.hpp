#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "hibana/accumulator.hpp"
#include "hibana/broadcast.hpp"
#include "hibana/dataset.hpp"
#include "hibana/events.hpp"
#include "hibana/settings.hpp"

namespace hibana {
namespace detail {

class Driver;

template <class T>
struct Slice {
  static void operator()(Task& task, Sink sink, const Broadcast<std::vector<T>>& all) {
    const auto start = [&](int part) {
      return all->begin() + slice_start(std::ssize(*all), part, task.partitions());
    };
    Output<T> output(task, sink);
    for (auto at = start(task.partition()), end = start(task.partition() + 1); at != end; ++at) {
      output.push(*at);
    }
    output.flush();
  }
};

}  // namespace detail

/// The driver of an application. It starts its executors, and stops them when it is destroyed.
/// Jobs may be run from several threads.
class Context {
 public:
  /// `listener` hears every event, from the application's start on.
  explicit Context(Settings settings = {}, Listener listener = {},
                   std::vector<std::string> arguments = {});
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context();

  [[nodiscard]] const Settings& settings() const { return settings_; }
  /// The program's arguments, without its name and those that `run` took.
  [[nodiscard]] const std::vector<std::string>& arguments() const { return arguments_; }
  /// One that is being replaced still counts.
  [[nodiscard]] int executors() const;
  /// Whether tasks run in this process, on the threads of `local[N]`.
  [[nodiscard]] bool is_local() const;
  /// Over all executors.
  [[nodiscard]] int cores() const;
  /// The `partitions` setting, or else one for each core. Below, `partitions` 0 means this.
  [[nodiscard]] int default_partitions() const;

  /// The lines of a file, a folder of parts or a glob, compressed or not.
  [[nodiscard]] Dataset<std::string> text_file(const std::string& path, int partitions = 0);

  /// The name and the text of each such file.
  [[nodiscard]] Dataset<std::pair<std::string, std::string>> whole_text_files(
      const std::string& path, int partitions = 0);

  /// The rows of CSV files. `columns` has the heading for each field of `T`, in the fields' order.
  /// The call itself runs a quick job, which finds where quoted fields cross partitions.
  template <class T>
  [[nodiscard]] Dataset<T> csv_file(const std::string& path, std::vector<std::string> columns,
                                    int partitions = 0, const CsvOptions& options = {}) {
    using namespace detail;
    auto rows =
        csv_source(*this, path, {std::move(columns), columns_of<T, false>()}, partitions, options);
    return Dataset<T>(
        make_node(*this, "csv_file", partitions, Stream::bind(ReadRows<T>{}, std::move(rows))));
  }

  /// The same for files with a JSON object on each line. `columns` has the keys.
  template <class T>
  [[nodiscard]] Dataset<T> json_lines_file(const std::string& path,
                                           std::vector<std::string> columns, int partitions = 0) {
    using namespace detail;
    auto rows = json_lines_source(path, {std::move(columns), columns_of<T, true>()});
    return Dataset<T>(make_node(*this, "json_lines_file", partitions,
                                Stream::bind(ReadRows<T>{}, std::move(rows))));
  }

  /// The same for Parquet files, split by row group. Only `columns` are read.
  template <class T>
  [[nodiscard]] Dataset<T> parquet_file(const std::string& path, std::vector<std::string> columns,
                                        int partitions = 0) {
    return detail::ParquetRows<T>::read(*this, path, std::move(columns), partitions);
  }

  /// What `save_as_binary_file` wrote, in the same partitions.
  template <class T>
  [[nodiscard]] Dataset<T> binary_file(const std::string& path) {
    using namespace detail;
    const auto files = plan_binary(path, shape_of<T>());
    return Dataset<T>(make_node(*this, "binary_file", static_cast<int>(files.size()),
                                Stream::bind(ReadBinary<T>{}, files)));
  }

  /// The numbers from 0 up to `end`.
  [[nodiscard]] Dataset<std::int64_t> range(std::int64_t end, int partitions = 0);
  /// `begin`, `begin + step`... while short of `end`. The step may be negative.
  [[nodiscard]] Dataset<std::int64_t> range(std::int64_t begin, std::int64_t end, std::int64_t step,
                                            int partitions = 0);

  template <class T>
  [[nodiscard]] Dataset<T> empty() {
    return parallelize(std::vector<T>(), 1);
  }

  /// `union_with` for any number of datasets.
  template <class T>
  [[nodiscard]] Dataset<T> union_of(const std::vector<Dataset<T>>& datasets) {
    return datasets.empty() ? empty<T>() : detail::union_of(datasets);
  }

  template <class T>
  [[nodiscard]] Dataset<T> parallelize(std::vector<T> elements, int partitions = 0) {
    return Dataset<T>(detail::make_node(
        *this, "parallelize", partitions,
        detail::Stream::bind(detail::Slice<T>{}, broadcast(std::move(elements)))));
  }

  /// A dataset whose partition `i` is the range `f(i, args...)`, made on its executor.
  template <class F, class... Args>
  [[nodiscard]] auto generate(int partitions, F f, Args... args) {
    using T = detail::ElementOf<detail::ResultOf<F, int, Args...>>;
    return Dataset<T>(
        detail::make_node(*this, "generate", partitions,
                          detail::Stream::bind(detail::Generate<T>{}, f, std::move(args)...)));
  }

  template <class T>
  [[nodiscard]] Broadcast<T> broadcast(T value) {
    return Broadcast<T>(detail::make_broadcast(detail::Parcel::of(std::move(value))));
  }

  /// A total that tasks add to, with an associative `combine(a, b)`.
  template <class T, class F = std::plus<>>
  [[nodiscard]] Accumulator<T> accumulator(T start = {}, F combine = {}) {
    return Accumulator<T>(*this, std::move(start), combine);
  }

  /// Makes every action that is under way, on any thread, throw `Cancelled`. Later ones run as
  /// usual. To cancel only some, see `hibana/cancellation.hpp`.
  void cancel_all_jobs();

  /// The numbers of the executors that have joined and are not lost.
  [[nodiscard]] std::vector<int> executor_numbers() const;
  /// Ends an executor's process at once, as a crash would, to show or test recovery. It returns
  /// when the loss is known. On threads there is no such process, which is an `InputError`.
  void kill_executor(int executor);

  /// Where the live page is, with its token; empty unless `hibana.ui.enabled` is set.
  [[nodiscard]] std::string page_address() const;

  /// `listener` hears every later event for as long as the returned token is held.
  [[nodiscard]] std::shared_ptr<void> subscribe(Listener listener);
  void publish(EventBody event);

  [[nodiscard]] const std::shared_ptr<detail::Driver>& driver() const { return driver_; }

 private:
  Settings settings_;
  std::vector<std::string> arguments_;
  std::shared_ptr<detail::Driver> driver_;
};

/// The whole of a program's `main`. In the driver it reads `--master`, `--partitions` and `--conf`
/// from the arguments and calls `body`; in an executor it serves tasks. Notices and an escaping
/// exception go to standard error. Returns the exit status: 0, 2 for an `InputError`, else 1.
int run(int argc, char** argv, FunctionRef<void(Context&)> body);

/// For a program that makes its own `Context`: call this first in `main`. If the process was
/// started as an executor, it serves tasks until the driver is gone and never returns.
void serve_if_executor(int argc, char** argv);

}  // namespace hibana
