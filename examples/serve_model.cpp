// The heart of a service: one model, shared by threads, with no Context. A request is a line with a
// user and then any items that they have just liked.
//
//     echo "u7 i12 i40" | serve_model MODEL_FOLDER
#include <fmt/core.h>

#include <cstdio>
#include <hibana/errors.hpp>
#include <hibana/ml/model.hpp>
#include <iostream>
#include <mutex>
#include <sstream>
#include <string>
#include <thread>
#include <vector>

namespace {

namespace ml = hibana::ml;

std::string answer(const ml::Model& model, const std::string& request) {
  std::istringstream words(request);
  std::string user;
  words >> user;
  ml::History history{.user = user};
  for (std::string item; words >> item;) history.items.push_back({.item = item});

  std::string reply = user + ":";
  for (const ml::Recommendation& choice : model.recommend(history, 3)) {
    reply += " " + choice.item.str();
    if (choice.basis == ml::Basis::fallback) continue;
    reply += " (for " + model.explain(history, choice.item, 1).reasons[0].item.str() + ")";
  }
  return reply;
}

void serve(const ml::Model& model, std::mutex& input) {
  const auto next = [&](std::string& request) {
    const std::scoped_lock lock(input);
    return static_cast<bool>(std::getline(std::cin, request));
  };
  for (std::string request; next(request);) {
    try {
      fmt::print("{}\n", answer(model, request));
    } catch (
        const hibana::InputError& error) {  // Such as a damaged block, read for the first time.
      fmt::print("error: {}\n", error.what());
    }
    std::fflush(stdout);
  }
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) throw hibana::InputError("usage: serve_model MODEL_FOLDER");
  const ml::Model model = ml::Model::open(argv[1]);
  std::mutex input;
  std::vector<std::jthread> threads;
  for (int i = 0; i < 4; ++i) threads.emplace_back([&] { serve(model, input); });
} catch (const hibana::InputError& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}
