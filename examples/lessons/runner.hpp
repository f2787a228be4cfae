#pragma once

#include <hibana/context.hpp>

using Part = void(hibana::Context&);

/// A lesson's `main`. It runs `lesson` or, if the program is given that word, `answer`.
inline int run_lesson(int argc, char** argv, Part* lesson, Part* answer) {
  return hibana::run(argc, argv, [&](hibana::Context& context) {
    const auto& words = context.arguments();
    if (words.empty()) return lesson(context);
    if (words.size() == 1 && words[0] == "answer") return answer(context);
    throw hibana::InputError("a lesson takes the word \"answer\", or none");
  });
}
