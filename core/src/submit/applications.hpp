#pragma once

#include "hibana/applications.hpp"
#include "submit/driver_site.hpp"

namespace hibana::detail {

ApplicationStatus status_of(const ApplicationRecord& record, DriverSite& site);

/// Shows the logs until the application has ended.
ApplicationStatus follow(const ApplicationRecord& record, ApplicationWatcher& watcher);

/// For an application that has ended, whose script may not have lived to do this.
void remove_staging(const ApplicationRecord& record);

}  // namespace hibana::detail
