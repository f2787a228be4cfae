// What needs events or a storage that no program gives. tests/history has the rest.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <bit>
#include <boost/pfr/core.hpp>
#include <cmath>
#include <future>
#include <limits>
#include <random>

#include "hibana/errors.hpp"
#include "hibana/history.hpp"
#include "hibana/io/file_system.hpp"
#include "hibana/io/paths.hpp"
#include "history/lines.hpp"
#include "history/log_writer.hpp"
#include "storage/local.hpp"
#include "storage/schemes.hpp"
#include "support/scratch_folder.hpp"

namespace hibana::detail {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// Calls `leaf` for each number and text, and `list` for each list before its elements.
template <class T>
void walk(T& value, auto&& leaf, auto&& list) {
  if constexpr (std::is_scalar_v<T> || std::is_same_v<T, std::string>) {
    leaf(value);
  } else if constexpr (requires { value.second; }) {
    walk(value.first, leaf, list);
    walk(value.second, leaf, list);
  } else if constexpr (requires { value.begin(); }) {
    list(value);
    for (auto& element : value) walk(element, leaf, list);
  } else {
    boost::pfr::for_each_field(value, [&](auto& field) { walk(field, leaf, list); });
  }
}

template <class T>
void randomise(T& value, std::mt19937_64& random) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  constexpr std::array odd{0.0, -0.0, 1e15, 0x1p64, 5e-324, infinity, -infinity};
  constexpr std::array pieces{"a", "\"", "\\", "\n", "é", "\xff", "\xed\xa0\x80", "NaN", "\u2028"};
  if constexpr (std::is_same_v<T, std::string>) {
    while (random() % 3 != 0) value += pieces[random() % pieces.size()];
    if (random() % 9 == 0) value += '\0';
  } else if constexpr (std::is_same_v<T, double>) {
    value = random() % 2 == 0 ? odd[random() % odd.size()] : std::bit_cast<double>(random());
    if (std::isnan(value) || random() % 9 == 0) value = std::numeric_limits<double>::quiet_NaN();
  } else {
    value = static_cast<T>(std::is_enum_v<T> || std::is_same_v<T, bool> ? random() % 4 : random());
  }
}

template <std::size_t... Kind>
std::vector<EventBody> one_of_each(std::index_sequence<Kind...> /*kinds*/) {
  return {EventBody(std::in_place_index<Kind>)...};
}

/// Every bit, by way of none of the log's code.
std::string bits_of(Event event) {
  std::string bits = fmt::format("{:a} {}", event.seconds, event.body.index());
  const auto leaf = [&]<class T>(const T& value) {
    if constexpr (std::is_enum_v<T>) {
      bits += fmt::format(" {}", std::to_underlying(value));
    } else {
      bits += fmt::format(" <{}>", value);
    }
  };
  std::visit([&](auto& one) { walk(one, leaf, [&](auto& list) { leaf(list.size()); }); },
             event.body);
  return bits;
}

/// A folder as a store of objects, whose writes wait for a gate or fail.
class EventLog : public ::testing::Test, public FileSystem {
 protected:
  std::optional<FileFacts> look(const std::string& path) override { return disk_.look(here(path)); }
  std::vector<FileFacts> list(const std::string& path) override { return disk_.list(here(path)); }
  std::unique_ptr<hibana::FileReader> open(const std::string& path) override {
    return disk_.open(here(path));
  }
  std::unique_ptr<hibana::FileWriter> create(const std::string& path) override {
    if (++writes_ > 1) gate_.get();
    disk_.make_folder(parent_of(here(path)));
    return disk_.create(here(path));
  }
  void make_folder(const std::string& /*path*/) override {}
  bool rename(const std::string& /*from*/, const std::string& /*to*/) override { return false; }
  void remove(const std::string& /*path*/) override {}
  [[nodiscard]] bool renames() const override { return false; }

  [[nodiscard]] std::string here(const std::string& url) const {
    return scratch_.path("logs") + url.substr(url_root(url).size());
  }
  [[nodiscard]] std::string log() const { return entries_of(here(store)).front().path; }
  [[nodiscard]] LogWriter writer() {
    return {store, [this](const std::string& text) { notices_.push_back(text); }};
  }
  [[nodiscard]] std::vector<Event> read_back() const {
    std::vector<Event> events;
    read_event_log(log(), [&](const Event& event) { events.push_back(event); });
    return events;
  }

  static constexpr const char* store = "driver://test";
  testing::ScratchFolder scratch_;
  FileSystem& disk_ = local_file_system();
  std::shared_ptr<void> mounted_ = mount(store, {this, [](FileSystem*) {}});
  std::promise<void> opening_;
  std::shared_future<void> gate_ = opening_.get_future();
  int writes_ = 0;
  std::vector<std::string> notices_;
};

TEST_F(EventLog, GivesBackEveryBitOfEveryKindOfEvent) {
  std::mt19937_64 random(1);
  FlatJson room;
  for (int round = 0; round < 300; ++round) {
    for (EventBody& body :
         one_of_each(std::make_index_sequence<std::variant_size_v<EventBody>>())) {
      const auto leaf = [&](auto& value) { randomise(value, random); };
      const auto list = [&](auto& elements) { elements.resize(random() % 3); };
      std::visit([&](auto& one) { walk(one, leaf, list); }, body);
      const Event event{round / 7.0, body};
      std::string line;
      append_line(line, event);
      const LogLine read = parse_line(line, room);
      ASSERT_EQ(line.find('\n'), line.size() - 1);
      ASSERT_EQ(bits_of({read.seconds, std::get<EventBody>(read.content)}), bits_of(event)) << line;
    }
  }
}

TEST_F(EventLog, CutsWhatItsReaderWouldRefuse) {
  opening_.set_value();
  {
    LogWriter log = writer();
    log.hear({1, event::JobEnded{.error = std::string(5'000'000, '\1')}});
    log.hear({2, event::LoopStep{.partition_work = std::vector(1'000'000, 1.0 / 3)}});
  }
  const auto events = read_back();
  ASSERT_EQ(events.size(), 2);
  EXPECT_EQ(std::get<event::JobEnded>(events[0].body).error, std::string(65'530, '\1') + "...");
  EXPECT_EQ(std::get<event::Notice>(events[1].body).text,
            "a LoopStep was too long for the event log");
}

TEST_F(EventLog, DropsTasksButNotJobsWhileItsStorageStalls) {
  constexpr std::size_t tasks = 3000;
  {
    LogWriter log = writer();
    const Event task{1, event::TaskEnded{.error = std::string(50'000, 'x')}};
    for (std::size_t i = 0; i < tasks; ++i) log.hear(task);
    log.hear({2, event::JobEnded{}});
    log.hear({3, event::ApplicationEnded{}});
    opening_.set_value();
  }
  std::array<std::size_t, std::variant_size_v<EventBody>> counts{};
  const auto events = read_back();
  for (const Event& event : events) ++counts.at(event.body.index());
  const auto count_of = [&](const EventBody& kind) { return counts.at(kind.index()); };
  EXPECT_LT(count_of(event::TaskEnded{}), tasks / 2);
  EXPECT_EQ(count_of(event::JobEnded{}), 1);
  EXPECT_GE(count_of(event::Notice{}), 1);
  EXPECT_TRUE(std::holds_alternative<event::ApplicationEnded>(events.back().body));
  const auto lacks = fmt::format("lacks {} events", tasks - count_of(event::TaskEnded{}));
  EXPECT_THAT(notices_, ElementsAre(HasSubstr(lacks)));
}

TEST_F(EventLog, TellsOnceOfAStorageThatFails) {
  opening_.set_exception(std::make_exception_ptr(JobError("the store is full")));
  {
    LogWriter log = writer();
    for (int job = 0; job < 20'000; ++job) log.hear({1, event::JobStarted{job}});
  }
  EXPECT_THAT(notices_, ElementsAre(HasSubstr("stops short: the store is full")));
}

}  // namespace
}  // namespace hibana::detail
