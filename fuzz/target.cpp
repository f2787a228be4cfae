#include "target.hpp"

#include <array>
#include <stdexcept>

#include "bundle.hpp"
#include "hibana/context.hpp"

namespace hibana::fuzz {

std::vector<std::string> Target::seeds() const {
  auto all = make_seeds != nullptr ? make_seeds() : std::vector<std::string>();
  for (File& file : read_folder(project_path("fuzz/seeds/").append(name))) {
    all.push_back(std::move(file.bytes));
  }
  return all;
}

std::span<const Target* const> targets() {
  static constexpr std::array all{&binary,        &checkpoint, &cluster_text, &event_log,
                                  &frame_csv,     &hadoop,     &messages,     &model,
                                  &network,       &progress,   &route_index,  &rows,
                                  &saved_network, &settings,   &table,        &web_request};
  return all;
}

std::string project_path(std::string_view path) {
  return std::string(HIBANA_SOURCE_DIR "/").append(path);
}

Context& context() {
  static Context shared({.master = "local[1]"});
  return shared;
}

void expect(bool holds, std::source_location place) {
  if (holds) return;
  throw std::logic_error(place.file_name() + (':' + std::to_string(place.line())) + ": untrue");
}

void Uses::operator()(FunctionRef<void()> use) {
  try {
    use();
  } catch (const InputError& error) {
    if (!refusal_) refusal_ = error.what();
  }
}

void Uses::finish() const {
  if (refusal_) throw InputError(*refusal_);
}

void expect_same_in_parts(FunctionRef<std::string(int parts)> read) {
  const auto outcome = [&](int parts) {
    try {
      return std::pair(true, read(parts));
    } catch (const InputError& error) {
      return std::pair(false, std::string(error.what()));
    }
  };
  const auto whole = outcome(1);
  if (const auto cut = outcome(3); cut != whole) {
    throw std::logic_error("one part gives\n" + whole.second + "\nand three give\n" + cut.second);
  }
  if (!whole.first) throw InputError(whole.second);
}

}  // namespace hibana::fuzz
