#pragma once

#include <memory>
#include <string>

#include "hibana/overview.hpp"
#include "hibana/serving.hpp"

namespace hibana::detail {

/// The runs that a server shows. One thread calls it. An `InputError` means "not found".
class Site {
 public:
  virtual ~Site() = default;

  /// Null if the name is empty and there are several. The result lasts until the next call.
  virtual const Overview* run_named(const std::string& name) = 0;
  /// As `runs_json` gives it, for when there are several.
  virtual std::string list() { return {}; }
};

/// With a `file`, the address is kept there from the start, unless something else is.
std::unique_ptr<ServedPage> serve(std::shared_ptr<Site> site, int port,
                                  const std::string& file = {});

/// In the folder of what `hibana submit` hands over, the file with the address.
inline constexpr const char* page_file_name = "page";

}  // namespace hibana::detail
