// Usage: hibana_fuzzer TARGET CORPUS [LIBFUZZER_FLAG...]   adds the seeds to a folder, and fuzzes
//        hibana_fuzzer TARGET FILE...                      runs each input once
// With no arguments it lists the targets.

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <fstream>

#include "target.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): it is libFuzzer's.
extern "C" int LLVMFuzzerRunDriver(int* argc, char*** argv,
                                   int (*run)(const std::uint8_t* data, std::size_t size));

namespace {

using hibana::fuzz::Target;

const Target* chosen = nullptr;

int run_one(const std::uint8_t* data, std::size_t size) {
  try {
    chosen->run({reinterpret_cast<const char*>(data), size});
  } catch (const hibana::InputError&) {
    // That is the right answer to bad input.
  }
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  const auto targets = hibana::fuzz::targets();
  const auto found = std::ranges::find(targets, argc > 2 ? argv[1] : "", &Target::name);
  if (found == targets.end()) {
    for (const Target* target : targets) std::puts(std::string(target->name).c_str());
    return argc > 1 ? 2 : 0;
  }
  chosen = *found;
  if (const std::filesystem::path corpus = argv[2]; is_directory(corpus)) {
    for (int count = 0; const std::string& seed : chosen->seeds()) {
      std::ofstream(corpus / ("seed-" + std::to_string(++count)), std::ios::binary) << seed;
    }
  }
  argv[1] = argv[0];
  return LLVMFuzzerRunDriver(&--argc, &++argv, run_one);
}
