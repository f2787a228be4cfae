#include "kubernetes/kubectl.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <ranges>

#include "hibana/errors.hpp"

namespace hibana::detail::kubernetes {

std::string kubeconfig_files() {
  auto files = variable("KUBECONFIG") | std::views::split(':') | std::ranges::to<Words>();
  if (files.empty()) files.push_back(variable("HOME") + "/.kube/config");
  std::erase_if(files, [](const std::string& file) { return access(file.c_str(), F_OK) != 0; });
  for (std::string& file : files) file = std::filesystem::absolute(file);
  return fmt::format("{}", fmt::join(files, ":"));
}

Json kubectl(const Words& arguments, const std::string& files, const std::string& what) try {
  Execution command{.words = {"kubectl"}};
  command.words.append_range(arguments);
  command.words.emplace_back("--output=json");
  set_variable(command.environment, "KUBECONFIG", files);
  const Captured answer = capture(std::move(command));
  if (answer.status != 0) throw InputError(fmt::format("cannot read {}: {}", what, answer.errors));
  return parse(answer.output);
} catch (const JobError& error) {
  throw InputError(fmt::format("{}; install it, since it reads {}", error.what(), what));
}

}  // namespace hibana::detail::kubernetes
