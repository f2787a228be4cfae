// The text that resource managers give, and that tells where they are. Each file's name says what
// it is. No program is run and no host is called.

#include <sys/stat.h>

#include <cstdlib>
#include <map>
#include <ranges>

#include "bundle.hpp"
#include "hibana/io/paths.hpp"
#include "kubernetes/credentials.hpp"
#include "kubernetes/driver_log.hpp"
#include "kubernetes/pod_state.hpp"
#include "s3/access.hpp"
#include "slurm/request.hpp"
#include "standalone/masters.hpp"
#include "target.hpp"
#include "yarn/rest.hpp"

namespace hibana::fuzz {
namespace {

using namespace detail;

Words lines_of(const std::string& text) {
  return text | std::views::split('\n') | std::ranges::to<Words>();
}

void yarn_news(const std::string& text) {
  for (const std::string& line : lines_of(text)) {
    expect(!yarn::loss_of(yarn::read_news(line), "node1").reason.empty());
  }
  const yarn::Report report{.diagnostics = yarn::gist_of(text), .age = 10};
  expect(!report.what_it_waits_for("application_1_0001").contains('\n'));
}

void yarn_record(const std::string& text) {
  const std::string again = yarn::Whereabouts::from_text(text).text();
  expect(yarn::Whereabouts::from_text(again).text() == again);
}

void sinfo(const std::string& text) {
  const Hosts nodes = slurm::nodes_in(lines_of(text), "");
  const Master master{.processes = 2, .cores = 1, .memory = 256 * mebibyte};
  slurm::require_room_beside({2, 512 * mebibyte}, nodes, master);
  expect(nodes.room_for({master.cores, master.memory}) >= master.processes);
}

/// Its cores, its memory for each, and its cores for a task.
void slurm_job(const std::string& text) {
  Words values = lines_of(text);
  values.resize(3);
  setenv("SLURM_JOB_ID", "1", 1);
  setenv("SLURM_JOB_CPUS_PER_NODE", values[0].c_str(), 1);
  setenv("SLURM_MEM_PER_CPU", values[1].c_str(), 1);
  setenv("SLURM_CPUS_PER_TASK", values[2].c_str(), 1);
  const Settings filling = slurm::filling_any_enclosing_job({});
  expect(filling.executors >= 0 && filling.executors <= most_executors);
}

void kubeconfig(const std::string& text) {
  const auto config = kubernetes::parse(text);
  const kubernetes::Wish wish{.server = kubernetes::server_in("k8s://head:6443")};
  const auto account = account_in(config, context_in(config, wish), wish);
  expect(account.server == wish.server);
  if (!account.user.contains("exec") && !account.user.contains("tokenFile"))
    credentials_of(account);
}

void pod(const std::string& text) {
  const auto state = after_waiting(kubernetes::state_of_pod(kubernetes::parse(text)), 2, 1);
  expect(state.phase != kubernetes::PodState::Phase::waiting);
}

/// A reader's place, and then the log. What has been read never comes again.
void pod_log(const std::string& text) {
  const std::string log = text.substr(text.find('\n') + 1);
  for (const bool errors : {false, true}) {
    auto place = kubernetes::LogPlace::read(text.substr(0, text.find('\n')));
    read_on(log, "MARK", errors, place);
    expect(read_on(log, "MARK", false, place).empty());
  }
}

/// A master's URL, and then the file of its secret.
void standalone_cluster(const std::string& text) {
  const std::string secret = lay_out({{"secret", text.substr(text.find('\n') + 1)}}) + "secret";
  chmod(secret.c_str(), S_IRUSR | S_IWUSR);
  expect(!standalone::Masters(text.substr(0, text.find('\n')), secret).addresses.empty());
}

void s3_settings(const std::string& text) {
  StorageSettings settings;
  for (const std::string& line : lines_of(text)) {
    settings["hibana.s3." + line.substr(0, line.find('='))] = line.substr(line.find('=') + 1);
  }
  expect(!s3_access(settings).endpoint.contains('@'));
}

void paths(const std::string& text) {
  for (const std::string& path : lines_of(text)) {
    expect(path.starts_with(parent_of(path)) && parent_of(path).starts_with(url_root(path)));
    expect(!base_name(path).contains('/') && base_name(join_path(path, "part")) == "part");
  }
}

void run(std::string_view input) {
  static const std::map<std::string, void (*)(const std::string&)> readers{
      {"yarn-news", yarn_news},
      {"yarn-record", yarn_record},
      {"sinfo", sinfo},
      {"slurm-job", slurm_job},
      {"pod", pod},
      {"kubeconfig", kubeconfig},
      {"pod-log", pod_log},
      {"standalone", standalone_cluster},
      {"s3", s3_settings},
      {"paths", paths}};
  Uses use;
  for (const File& file : unpack(input)) {
    if (!readers.contains(file.name)) throw InputError("nothing reads " + file.name);
    use([&] { readers.at(file.name)(file.bytes); });
  }
  use.finish();
}

}  // namespace

const Target cluster_text{"cluster_text", run};

}  // namespace hibana::fuzz
