// An input is one file with a log's lines, or a run's folder of segments.

#include "bundle.hpp"
#include "hibana/history.hpp"
#include "history/lines.hpp"
#include "serving/metrics.hpp"
#include "target.hpp"

namespace hibana::fuzz {
namespace {

std::string line_of(const Event& event) {
  std::string line;
  detail::append_line(line, event);
  return line;
}

void expect_round_trip(const Event& event) {
  const std::string line = line_of(event);
  detail::FlatJson room;
  const detail::LogLine read = detail::parse_line(line, room);
  expect(line_of({read.seconds, std::get<EventBody>(read.content)}) == line);
}

void run(std::string_view input) {
  const Bundle files = unpack(input);
  const std::string log = lay_out(files) + (files.size() == 1 ? files.front().name : "");
  Overview overview;
  Uses use;
  use([&] {
    read_event_log(log, [&](const Event& event) {
      expect_round_trip(event);
      overview.hear(event);
    });
  });
  overview.hear_no_more();
  expect(overview.json().starts_with('{'));
  expect(detail::metrics_of(overview.totals()).ends_with('\n'));
  use([&] {
    list_logged_runs(log, [](const ListedRun& one) { expect(!runs_json("", {&one, 1}).empty()); });
  });
  use.finish();
}

std::vector<std::string> make_seeds() {
  return {pack(
      read_folder(project_path("tests/history/version-1/hibana-20270110T020000Z-5ca1ab1e0001")))};
}

}  // namespace

const Target event_log{"event_log", run, make_seeds};

}  // namespace hibana::fuzz
