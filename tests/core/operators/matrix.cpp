#include "matrix.hpp"

#include <rapidcheck.h>

#include <array>
#include <sstream>

namespace hibana::testing {
namespace {

constexpr int most_elements = 16;
constexpr std::array partition_counts{1, 2, 3, 7, most_elements + 1};

class Contexts : public ::testing::Environment {
 public:
  Context& on(const std::string& master) {
    return contexts_.try_emplace(master, Settings{.master = master}).first->second;
  }
  void TearDown() override { contexts_.clear(); }

 private:
  std::map<std::string, Context> contexts_;
};

auto* const contexts = static_cast<Contexts*>(::testing::AddGlobalTestEnvironment(new Contexts));

rc::Gen<int> between(int least, int most) {
  return rc::gen::resize(rc::kNominalSize, rc::gen::inRange(least, most + 1));
}

/// Some are too long to lie inside a `std::string`.
std::string word(int number) {
  return std::string(number % 3 == 2 ? 20 : number % 3 + number / 3,
                     static_cast<char>('a' + number));
}

}  // namespace

int draw(int least, int most) { return *between(least, most); }

std::vector<int> draw_numbers(int least, int most) {
  return *rc::gen::container<std::vector<int>>(between(least, most));
}

Words draw_words() {
  Words words;
  for (const int number : draw_numbers(0, 9)) words.push_back(word(number));
  return words;
}

Entries draw_entries() {
  Entries entries;
  for (const int number : draw_numbers(0, 69))
    entries.emplace_back(number / 10 - 2, word(number % 10));
  return entries;
}

int draw_partitions() { return partition_counts.at(draw(0, partition_counts.size() - 1)); }

void require(bool holds, const std::string& otherwise, std::source_location place) {
  if (holds) return;
  throw std::logic_error(std::string(place.file_name()) + ":" + std::to_string(place.line()) +
                         ": " + otherwise);
}

Matrix::Matrix() : context(contexts->on(GetParam())) {}

void Matrix::for_all(FunctionRef<void(int)> property) {
  auto parameters = rc::detail::configuration().testParams;
  parameters.maxSize = most_elements;
  parameters.maxSuccess /= static_cast<int>(partition_counts.size());
  for (const int partitions : partition_counts) {
    ++parameters.seed;
    const auto result = rc::detail::checkTestable([&] { property(partitions); },
                                                  rc::detail::TestMetadata{}, parameters);
    if (result.is<rc::detail::SuccessResult>()) continue;
    std::ostringstream report;
    rc::detail::printResultMessage(result, report);
    FAIL() << "With " << partitions << " partitions: " << report.str();
  }
}

std::vector<int> Matrix::stages_of(FunctionRef<void()> jobs) {
  std::vector<int> stages;
  auto token = context.subscribe([&](const Event& happened) {
    if (const auto* stage = std::get_if<event::StageStarted>(&happened.body)) {
      stages.push_back(stage->partitions);
    }
  });
  jobs();
  token.reset();
  return stages;
}

}  // namespace hibana::testing
