#include <fmt/format.h>

#include <cstdio>
#include <span>
#include <string_view>

#include "hibana/console.hpp"
#include "hibana/context.hpp"
#include "hibana/properties.hpp"
#include "hibana/serving.hpp"
#include "hibana/signals.hpp"

namespace hibana {
namespace {

/// Applies Hibana's own flags, as `--flag value` or `--flag=value`, and returns the other
/// arguments.
std::vector<std::string> take_settings(std::span<char*> arguments, Settings& settings) {
  std::vector<std::string> rest;
  for (auto at = arguments.begin(); at != arguments.end(); ++at) {
    const std::string_view argument = *at;
    if (argument == "--ui" || argument == "--ui-wait") {
      settings.set(argument == "--ui" ? "hibana.ui.enabled" : "hibana.ui.wait", "true");
      continue;
    }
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

/// Leaves the page in `kept` if it is to outlast the context.
void run_driver(std::span<char*> words, FunctionRef<void(Context&)> body, Console& console,
                std::shared_ptr<ServedPage>& kept) {
  Settings settings = submitted_settings();
  auto arguments = take_settings(words, settings);
  Context context(settings, console.listener(settings.progress), std::move(arguments));
  if (const auto page = live_page(context)) console.say("notice", page->directions());
  kept = page_to_keep(context);
  try {
    body(context);
  } catch (const std::exception& error) {
    note_failure(context, error.what());
    throw;
  }
}

}  // namespace

int run(int argc, char** argv, FunctionRef<void(Context&)> body) {
  serve_if_executor(argc, argv);
  clean_up_on_signals();
  Console console;
  int status = 0;
  std::shared_ptr<ServedPage> kept;
  try {
    run_driver(std::span(argv, argc).subspan(argc > 0 ? 1 : 0), body, console, kept);
  } catch (const std::exception& error) {
    console.say("error", error.what());
    status = dynamic_cast<const InputError*>(&error) != nullptr ? 2 : 1;
  }
  if (kept) {
    std::fflush(stdout);
    wait_for_signal([&] { console.say("notice", "the run is over; its page stays until Ctrl-C"); });
  }
  return status;
}

}  // namespace hibana
