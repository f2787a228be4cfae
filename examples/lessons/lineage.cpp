// Lesson 1, laziness and lineage: docs/lessons/1-lineage.md
#include <hibana/hibana.hpp>

#include "meter.hpp"
#include "runner.hpp"

namespace {

hibana::Dataset<std::string> read_words(hibana::Context& context) {
  return context.text_file("datasets/samples/text.txt", 4).flat_map(hibana::fn<hibana::split>);
}

std::pair<std::string, long> once(std::string word) { return {std::move(word), 1}; }

void lesson(hibana::Context& context) {
  Meter meter(context, {"jobs", "stages", "tasks", "read"});

  const auto words = read_words(context);
  const auto counts = words.map(hibana::fn<once>).reduce_by_key(std::plus{});
  meter.report("define words and counts", "-");

  meter.report("count the words", words.count());
  meter.report("count the words again", words.count());
  meter.report("count distinct words", counts.count());
  meter.report("count those again", counts.count());

  fmt::print("\n{}", counts.explain());
}

// The answer to the exercise follows.

void answer(hibana::Context& context) {
  Meter meter(context, {"jobs", "stages", "tasks", "read"});

  const auto sorted = read_words(context).map(hibana::fn<once>).sort_by_key();
  meter.report("define the sort", "-");
  meter.report("count", sorted.count());

  const auto sorted_from_cache = read_words(context).map(hibana::fn<once>).cache().sort_by_key();
  meter.report("define it on a cache", "-");
  meter.report("count", sorted_from_cache.count());
}

}  // namespace

int main(int argc, char** argv) { return run_lesson(argc, argv, lesson, answer); }
