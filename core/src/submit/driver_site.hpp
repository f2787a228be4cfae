#pragma once

#include <memory>
#include <string>

#include "cluster/process.hpp"
#include "hibana/applications.hpp"
#include "submit/record.hpp"
#include "submit/terms.hpp"

namespace hibana::detail {

/// Where drivers run on their own: this machine, or a resource manager's cluster. The site of an
/// application is the fact `site` of its record, and the fact `handle` is the site's name for it.
class DriverSite {
 public:
  virtual ~DriverSite() = default;

  /// Has the record's script `run` run the driver, with its output in the record's `stdout` and
  /// `stderr`. Returns the handle.
  virtual std::string start(const ApplicationRecord& record, const Terms& terms,
                            const Execution& driver) = 0;
  /// `queued`, `running`, `unknown`, or `lost` if the driver is gone. The answers of one object may
  /// all be of the moment at which it was first asked, or last copied logs.
  virtual ApplicationState state_of(const ApplicationRecord& record) = 0;
  /// Sends SIGTERM, and SIGKILL if the driver lingers.
  virtual void stop(const ApplicationRecord& record) = 0;
  /// For one that is `lost`, and may only have been cut off.
  virtual void stop_if_found(const ApplicationRecord& /*record*/) {}
  /// Brings the record's logs up to date. False if the driver writes them there itself.
  virtual bool copy_logs(const ApplicationRecord& /*record*/) { return false; }
};

std::unique_ptr<DriverSite> make_local_site();
/// The handle under which that site knows a process.
std::string local_handle_of(pid_t process);

/// The site of that name.
std::unique_ptr<DriverSite> make_site(const std::string& name);

}  // namespace hibana::detail
