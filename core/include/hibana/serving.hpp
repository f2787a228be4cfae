#pragma once

// Pages that are served on loopback, to those who have their token.

#include <memory>
#include <string>

#include "hibana/function_ref.hpp"

namespace hibana {

class Context;

/// It is served for as long as this object lasts.
class ServedPage {
 public:
  virtual ~ServedPage() = default;

  /// With the token, so it belongs in no log.
  [[nodiscard]] virtual std::string address() const = 0;
  /// A line for standard error, which says where the page is. Unless that is a terminal, the line
  /// only names a private file, which holds the address and goes with this object.
  [[nodiscard]] virtual std::string directions() = 0;
};

/// Null unless the context serves one. Whoever holds it keeps it up after the context has gone.
[[nodiscard]] std::shared_ptr<ServedPage> live_page(const Context& context);
/// The same, but null unless `hibana.ui.wait` asks for the page to outlast the run.
[[nodiscard]] std::shared_ptr<ServedPage> page_to_keep(const Context& context);

/// Gives the error with which the page and the event log will say that the application ended.
void note_failure(Context& context, std::string error);

/// The file with the address of a submitted application's page. Empty if there is none to be seen
/// from this machine.
[[nodiscard]] std::string page_file_of(const std::string& application_id);

/// Calls `ready`, and returns at the next SIGINT, SIGTERM or SIGHUP, which then ends nothing.
void wait_for_signal(FunctionRef<void()> ready);

}  // namespace hibana
