#include <fmt/format.h>

#include <utility>

#include "hibana/errors.hpp"

namespace hibana {

struct TaskError::Facts {
  std::string type_name;
  std::string message;
  std::string stage;
  int partition = 0;
};

TaskError::TaskError(std::string type_name, std::string message, std::string stage, int partition)
    : JobError(fmt::format("partition {} of {} threw {}{}{}", partition, stage, type_name,
                           message.empty() ? "" : ": ", message)),
      facts_(std::make_shared<const Facts>(std::move(type_name), std::move(message),
                                           std::move(stage), partition)) {}

const std::string& TaskError::type_name() const { return facts_->type_name; }
const std::string& TaskError::message() const { return facts_->message; }
const std::string& TaskError::stage() const { return facts_->stage; }
int TaskError::partition() const { return facts_->partition; }

}  // namespace hibana
