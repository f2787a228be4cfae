#include <fmt/format.h>

#include <span>
#include <string_view>

#include "hibana/console.hpp"
#include "hibana/context.hpp"
#include "hibana/properties.hpp"
#include "hibana/signals.hpp"

namespace hibana {
namespace {

/// Applies Hibana's own flags, as `--flag value` or `--flag=value`, and returns the other
/// arguments.
std::vector<std::string> take_settings(std::span<char*> arguments, Settings& settings) {
  std::vector<std::string> rest;
  for (auto at = arguments.begin(); at != arguments.end(); ++at) {
    const std::string_view argument = *at;
    const std::string_view flag = argument.substr(0, argument.find('='));
    if (flag != "--master" && flag != "--partitions" && flag != "--conf") {
      rest.emplace_back(argument);
      continue;
    }
    if (flag == argument && ++at == arguments.end())
      throw InputError(fmt::format("{} needs a value", flag));
    const std::string_view value = flag == argument ? *at : argument.substr(flag.size() + 1);
    if (flag == "--conf") {
      settings.set(value);
    } else {
      settings.set(fmt::format("hibana.{}", flag.substr(2)), value);
    }
  }
  return rest;
}

}  // namespace

int run(int argc, char** argv, FunctionRef<void(Context&)> body) {
  serve_if_executor(argc, argv);
  clean_up_on_signals();
  Console console;
  try {
    Settings settings = submitted_settings();
    auto arguments = take_settings(std::span(argv, argc).subspan(argc > 0 ? 1 : 0), settings);
    Context context(settings, console.listener(settings.progress), std::move(arguments));
    body(context);
    return 0;
  } catch (const std::exception& error) {
    console.say("error", error.what());
    return dynamic_cast<const InputError*>(&error) != nullptr ? 2 : 1;
  }
}

}  // namespace hibana
