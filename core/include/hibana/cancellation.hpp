#pragma once

#include <memory>
#include <stop_token>

namespace hibana {

class Context;

/// While this lives, the actions that its thread runs on the context throw `Cancelled` once the
/// token is stopped. Scopes may nest, and then any of their tokens cancels.
///
///     std::jthread query([&](std::stop_token stop) {
///       const hibana::CancelScope scope(context, stop);
///       try { rows = table.count(); } catch (const hibana::Cancelled&) {}
///     });
class CancelScope {
 public:
  CancelScope(Context& context, std::stop_token token);
  CancelScope(const CancelScope&) = delete;
  CancelScope& operator=(const CancelScope&) = delete;

 private:
  std::shared_ptr<void> entry_;
};

}  // namespace hibana
