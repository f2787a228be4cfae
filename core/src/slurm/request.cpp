#include "slurm/request.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <iterator>
#include <map>
#include <ranges>
#include <set>
#include <sstream>

#include "driver/machine.hpp"
#include "hibana/errors.hpp"
#include "slurm/commands.hpp"
#include "slurm/driver_job.hpp"

namespace hibana::detail::slurm {
namespace {

std::uint64_t divide_up(std::uint64_t a, std::uint64_t b) { return (a + b - 1) / b; }

/// 0 if it is not set.
int number_in(const char* name) { return std::max(std::atoi(variable(name).c_str()), 0); }

std::string chosen_partition(const Settings& settings) {
  for (const std::string& name :
       {settings.queue, variable("SBATCH_PARTITION"), variable("SALLOC_PARTITION")}) {
    if (!name.empty()) return name;
  }
  return {};
}

/// The list is such as `8(x2),4`.
std::vector<int> cores_of_each_node(const std::string& list) {
  constexpr int most_nodes = 100'000;
  std::vector<int> all;
  for (const std::string& item : list | std::views::split(',') | std::ranges::to<Words>()) {
    int cores = 0;
    int nodes = 1;
    if (std::sscanf(item.c_str(), "%6d(x%6d)", &cores, &nodes) < 1 || cores < 1) continue;
    if (nodes < 1 || std::ssize(all) + nodes > most_nodes) {
      throw InputError("SLURM_JOB_CPUS_PER_NODE is no list of a job's nodes; unset SLURM_JOB_ID");
    }
    all.insert(all.end(), nodes, cores);
  }
  return all;
}

}  // namespace

Hosts nodes_in(const Words& lines, const std::string& chosen) {
  const auto wanted = chosen | std::views::split(',') | std::ranges::to<Words>();
  std::map<std::string, Share> nodes;
  std::set<std::string> partitions;
  std::string found = chosen;
  for (const std::string& line : lines) {
    std::string node;
    std::string partition;
    Share share;
    if (!(std::istringstream(line) >> node >> share.cores >> share.memory >> partition)) continue;
    if (share.cores < 1) continue;
    const bool is_default = partition.ends_with('*');
    if (is_default) partition.pop_back();
    partitions.insert(partition);
    if (chosen.empty() ? !is_default : !std::ranges::contains(wanted, partition)) continue;
    if (chosen.empty()) found = partition;
    nodes[node] = {share.cores, share.memory * mebibyte};
  }
  if (nodes.empty()) {
    throw InputError(
        fmt::format("Slurm has no {}; set --queue or hibana.queue to one of: {}",
                    chosen.empty() ? "default partition" : fmt::format("partition \"{}\"", chosen),
                    fmt::join(partitions, ", ")));
  }
  return {"the Slurm partition " + found, "choose another queue",
          nodes | std::views::values | std::ranges::to<std::vector>()};
}

Hosts partition_of(const Settings& settings) {
  return nodes_in(ask({"sinfo", "--all", "--noheader", "--Node", "-o%N %c %m %P"}),
                  chosen_partition(settings));
}

// Slurm gives all of a job's cores the same memory, and a driver with more cores than an executor
// takes the room of several.
Words job_flags(const Settings& settings, const Hosts& nodes, const Master& master,
                std::optional<Share> driver) {
  require_enough_to_start(master.memory, "an executor");
  std::uint64_t megabytes = divide_up(master.memory, master.cores * mebibyte);
  int driver_tasks = 0;
  if (driver) {
    driver_tasks = static_cast<int>(divide_up(driver->cores, master.cores));
    megabytes =
        std::max(megabytes, divide_up(driver->memory, mebibyte * driver_tasks * master.cores));
  }
  const Share task{master.cores, megabytes * mebibyte * master.cores};
  const int tasks = master.processes + driver_tasks;

  if (driver) nodes.require_room(1, *driver, "a driver");
  nodes.require_room(tasks, task,
                     counted(master.processes, "executor") + (driver ? " and a driver" : ""));

  std::istringstream options(settings.slurm_options);
  Words flags(std::istream_iterator<std::string>{options}, {});
  // A word that is no flag would be taken for the command to run.
  if (const auto odd = std::ranges::find_if(flags, [](auto& flag) { return flag[0] != '-'; });
      odd != flags.end()) {
    throw InputError(
        fmt::format("hibana.slurm.options takes flags such as --time=2:00:00, not \"{}\"", *odd));
  }
  flags.append_range(
      Words{"--job-name=" + (settings.name.empty() ? "hibana" : settings.name),
            fmt::format("--ntasks={}", tasks), fmt::format("--cpus-per-task={}", task.cores),
            fmt::format("--mem-per-cpu={}M", megabytes), "--no-kill", "--wait-all-nodes=1"});
  if (driver_tasks > 1) flags.push_back(fmt::format("--mincpus={}", driver_tasks * task.cores));
  const std::string partition = chosen_partition(settings);
  if (!partition.empty()) flags.push_back("--partition=" + partition);
  return flags;
}

Words driver_job_flags(const Settings& settings, const Hosts& nodes, Share driver) {
  return job_flags(settings, nodes, {.cores = driver.cores, .memory = driver.memory}, driver);
}

void require_room_beside(Share driver, Hosts nodes, const Master& master) {
  const Share each{master.cores, master.memory};
  const auto beside = [&](Share node) {
    return Share{node.cores - driver.cores, node.memory - driver.memory};
  };
  const auto places_lost = [&](Share node) {
    if (node.cores < driver.cores || node.memory < driver.memory) return INT_MAX;
    return Hosts{.all = {node}}.room_for(each) - Hosts{.all = {beside(node)}}.room_for(each);
  };
  nodes.require_room(1, driver, "a driver");
  Share& best = *std::ranges::min_element(nodes.all, {}, places_lost);
  best = beside(best);
  nodes.name += ", beside the driver,";
  nodes.require_room(master.processes, each, counted(master.processes, "executor"));
}

Words step_command(Share share) {
  return {"srun",
          "--quiet",
          "--nodes=1",
          "--ntasks=1",
          "--exact",
          fmt::format("--cpus-per-task={}", share.cores),
          fmt::format("--mem={}M", divide_up(share.memory, mebibyte)),
          "--mpi=none",
          "--export=ALL"};
}

std::optional<EnclosingJob> enclosing_job() {
  const std::string id = variable("SLURM_JOB_ID");
  if (id.empty() || is_alone_in_its_job()) return std::nullopt;
  const auto all_cores = cores_of_each_node(variable("SLURM_JOB_CPUS_PER_NODE"));
  if (all_cores.empty()) return std::nullopt;
  const std::uint64_t for_core = number_in("SLURM_MEM_PER_CPU") * mebibyte;
  std::uint64_t for_node = number_in("SLURM_MEM_PER_NODE") * mebibyte;
  if (for_node == 0) for_node = machine_memory();  // The job has whole nodes.
  EnclosingJob job{.id = id,
                   .nodes = {.name = "the Slurm job " + id, .cure = "run in a larger job"}};
  for (const int cores : all_cores) {
    job.nodes.all.push_back({cores, for_core > 0 ? for_core * cores : for_node});
  }
  return job;
}

void EnclosingJob::require_room(const Master& master) const {
  nodes.require_room(master.processes, {master.cores, master.memory},
                     counted(master.processes, "executor"));
}

Settings filling_any_enclosing_job(Settings settings) {
  const auto job = enclosing_job();
  if (!job) return settings;
  int& cores = settings.executor_cores;
  if (cores == 0) cores = std::max(number_in("SLURM_CPUS_PER_TASK"), 1);
  if (settings.executor_memory == 0) {
    const auto for_core = [](Share node) { return node.memory / mebibyte / node.cores; };
    settings.executor_memory =
        std::ranges::min(job->nodes.all | std::views::transform(for_core)) * mebibyte * cores;
  }
  require_enough_to_start(settings.executor_memory, "an executor");
  if (settings.executors == 0) {
    settings.executors =
        std::clamp(job->nodes.room_for({cores, settings.executor_memory}), 1, most_executors);
  }
  return settings;
}

}  // namespace hibana::detail::slurm
