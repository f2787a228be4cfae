#include "argument.hpp"

#include "hibana/errors.hpp"

namespace hibana::cli {

void detail::refuse(const std::string& name, const std::string& value, const std::string& wanted) {
  throw InputError(name + ": \"" + value + "\" is not " + wanted);
}

Argument flag(std::string name, bool& target, std::string help) {
  return {.name = std::move(name),
          .value_name = "",
          .help = std::move(help),
          .store = [&target](const std::string&) { target = true; }};
}

Argument required(Argument argument) {
  argument.required = true;
  return argument;
}

Argument positional(const std::string& name, std::string& target, std::string help) {
  return required(option(name, "", target, std::move(help)));
}

}  // namespace hibana::cli
