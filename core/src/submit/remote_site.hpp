#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>

#include "cluster/bundle.hpp"
#include "submit/driver_site.hpp"

namespace hibana::detail {

/// A cluster that cannot see the record. The driver's logs and exit status are copied into it
/// whenever `submit`, `applications`, `logs` or `kill` looks.
///
/// Those may be other processes, days later and with other variables. So `launch` must put in the
/// record whatever it takes to reach this same cluster again, beside the fact `master`. Each call
/// throws an `Error` if the cluster does not answer, and the application is then `unknown`.
class RemoteSite : public DriverSite {
 public:
  std::string start(const ApplicationRecord& record, const Terms& terms,
                    const Execution& driver) final;
  ApplicationState state_of(const ApplicationRecord& record) final;
  void stop(const ApplicationRecord& record) final;
  bool copy_logs(const ApplicationRecord& record) final;

 protected:
  enum class Log : std::uint8_t { output, errors };

  struct Sighting {
    /// `queued`, `running`, or `lost` if the driver has ended or the cluster has forgotten it.
    ApplicationState state = ApplicationState::lost;
    std::optional<int> exit_status;  ///< Once it has ended, if that is known.
    std::string last_words;          ///< The cluster's reason for a bad end. It joins the log.
    std::string waiting_for;         ///< Why it is still queued. So does each new reason.
  };

 private:
  /// Has the cluster run the bundle, which is removed from this machine once this returns. Returns
  /// the handle, which `applications` shows as the job. If it throws, it must leave nothing.
  virtual std::string launch(const ApplicationRecord& record, const Terms& terms,
                             const Bundle& bundle) = 0;
  virtual Sighting look(const ApplicationRecord& record) = 0;
  /// Some or all of a log from `offset` on. Empty if there is no more, or no such log.
  virtual std::string read_log(const ApplicationRecord& record, Log log, std::uint64_t offset) = 0;
  /// Has the cluster end the driver. It need not wait for that.
  virtual void ask_to_stop(const ApplicationRecord& record) = 0;
  /// Removes what the cluster still holds of an application whose end is now in the record. It is
  /// called again until it succeeds, and perhaps by two processes at once.
  virtual void release(const ApplicationRecord& record) = 0;

  ApplicationState catch_up(const ApplicationRecord& record);
  void copy_new_lines(const ApplicationRecord& record);

  std::set<std::string> silent_;  // The masters that have not answered this object.
};

}  // namespace hibana::detail
