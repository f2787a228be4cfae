// Counts the words of a text and saves those that appear at least ten times.
//
//     word_count TEXT OUTPUT_FOLDER [--master URL]
#include <hibana/hibana.hpp>

int main(int argc, char** argv) {
  return hibana::run(argc, argv, [](hibana::Context& context) {
    const auto& arguments = context.arguments();
    if (arguments.size() != 2) throw hibana::InputError("usage: word_count TEXT OUTPUT_FOLDER");

    context.text_file(arguments[0])
        .flat_map([](const std::string& line) { return hibana::words(line); })
        .map([](hibana::Text word) { return std::pair{std::move(word), 1L}; })
        .reduce_by_key(std::plus{})
        .filter([](const auto& entry, long least) { return entry.second >= least; }, 10L)
        .save_as_text_file(arguments[1]);
  });
}
