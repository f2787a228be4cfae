#include "kubernetes/driver_job.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "hibana/io/file_system.hpp"
#include "hibana/io/paths.hpp"
#include "kubernetes/driver_log.hpp"
#include "kubernetes/objects.hpp"
#include "kubernetes/upload.hpp"

namespace hibana::detail::kubernetes {
namespace {

constexpr std::uint64_t secret_limit = 1'000'000;
/// The log waits in the pod until a command copies it, but no longer than this.
constexpr int seconds_kept = 7 * 24 * 3600;

std::string upload_url(const Settings& settings, const std::string& name, std::uint64_t size) {
  const std::string folder = settings.service("hibana.kubernetes.upload.path");
  if (!folder.empty()) return join_path(absolute_path(folder), name + ".bundle");
  throw InputError(fmt::format(
      "the program and its files take {:.1f} MB, and a Kubernetes Secret holds 1 MB; set "
      "hibana.kubernetes.upload.path (spark.kubernetes.file.upload.path) to an s3:// or hdfs:// "
      "folder, or build the program into the image and submit local:///PATH",
      static_cast<double>(size) / mebibyte));
}

// Until it has its Secret, the job has a deadline, lest this process be killed in between.
void make_job(Api& api, const Terms& terms, const std::string& name, const std::string& kind,
              const std::string& content) {
  Json pod = driver_of(terms, name).pod;
  give_secret(pod, name);
  give_command(pod, with_marked_errors(mark_of(name),
                                       {"hibana", "node", "--" + kind, secret_folder + kind}));
  Json job = job_for(pod, name);
  job["spec"]["activeDeadlineSeconds"] = 120;
  job["spec"]["ttlSecondsAfterFinished"] = 0;
  job["spec"]["parallelism"] = 0;
  job["spec"]["completions"] = 1;
  job = api.call("POST", "jobs", job).object();
  api.call("POST", "secrets", secret_for(job, {{kind, content}})).object();
  Json go;
  go["spec"] = {{"activeDeadlineSeconds", nullptr},
                {"ttlSecondsAfterFinished", seconds_kept},
                {"parallelism", 1}};
  api.call("PATCH", "jobs/" + name, go).object();
}

}  // namespace

std::string mark_of(const std::string& name) {
  return fmt::format("[stderr {}]", name.substr(name.rfind('-') + 1));
}

Demand driver_of(const Terms& terms, const std::string& name) {
  Json pod = pod_for(terms.settings, Role::driver, terms.driver, name);
  give_variable(pod, server_variable, server_in(terms.settings.master));
  return {std::move(pod), 1, "driver"};
}

std::string start_driver_job(Api& api, const Terms& terms, const std::string& name,
                             const Bundle& bundle) {
  const std::string archive = bundle.pack(true);
  const std::uint64_t size = std::filesystem::file_size(archive);
  std::string note;
  if (size > secret_limit)
    note = upload(archive, upload_url(terms.settings, name, size), terms.settings);
  try {
    make_job(api, terms, name, note.empty() ? "archive" : "upload",
             note.empty() ? read_whole_file(archive) : note);
  } catch (const Error&) {
    remove_upload(note);
    api.remove("jobs/" + name);
    throw;
  }
  return note;
}

}  // namespace hibana::detail::kubernetes
