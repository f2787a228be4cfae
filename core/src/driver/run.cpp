#include <fmt/format.h>

#include <cstdio>
#include <span>
#include <string_view>

#include "hibana/context.hpp"
#include "hibana/io/escape.hpp"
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

void print_notice(const Event& happened) {
  if (const auto* notice = std::get_if<event::Notice>(&happened.body)) {
    std::fputs(fmt::format("notice: {}\n", escape_for_terminal(notice->text)).c_str(), stderr);
  } else if (const auto* lost = std::get_if<event::ExecutorLost>(&happened.body);
             lost && !lost->planned) {
    std::fputs(fmt::format("notice: executor {} was lost: {}\n", lost->executor,
                           escape_for_terminal(lost->reason))
                   .c_str(),
               stderr);
  }
}

}  // namespace

int run(int argc, char** argv, FunctionRef<void(Context&)> body) {
  serve_if_executor(argc, argv);
  clean_up_on_signals();
  try {
    Settings settings = submitted_settings();
    auto arguments = take_settings(std::span(argv, argc).subspan(argc > 0 ? 1 : 0), settings);
    Context context(std::move(settings), print_notice, std::move(arguments));
    body(context);
    return 0;
  } catch (const std::exception& error) {
    std::fputs(fmt::format("error: {}\n", escape_for_terminal(error.what())).c_str(), stderr);
    return dynamic_cast<const InputError*>(&error) != nullptr ? 2 : 1;
  }
}

}  // namespace hibana
