// A folder of Hadoop's configuration files, used as HDFS and YARN use them. Each URL here has a
// port, so no host is looked up.

#include <cstdlib>

#include "bundle.hpp"
#include "hadoop/name_service.hpp"
#include "hadoop/web_hdfs.hpp"
#include "target.hpp"
#include "yarn/whereabouts.hpp"

namespace hibana::fuzz {
namespace {

using detail::HadoopConfiguration;

/// Executors, which have none of the files, must find the same name nodes.
void find_name_nodes(const char* root) {
  StorageSettings handed;
  HadoopConfiguration::capture(handed);
  const auto theirs = detail::find_name_service(HadoopConfiguration::captured(handed), root);
  expect(!theirs.origins.empty());
  expect(theirs.origins == detail::find_name_service(HadoopConfiguration::read({}), root).origins);
  expect(detail::make_web_hdfs(handed) != nullptr);
}

void find_yarn() {
  auto cluster = detail::yarn::Whereabouts::of_cluster({});
  cluster.id = "application_1_0001";
  cluster.staging += '/' + cluster.id;
  const std::string record = cluster.text();
  expect(record == detail::yarn::Whereabouts::from_text(record).text());
}

void run(std::string_view input) {
  setenv("HADOOP_CONF_DIR", lay_out(unpack(input)).c_str(), 1);
  for (const char* other : {"YARN_CONF_DIR", "HADOOP_HOME"}) unsetenv(other);
  Uses use;
  for (const char* root : {"hdfs://lake:8020", "hdfs://first:8020", "swebhdfs://first:9871"}) {
    use([&] { find_name_nodes(root); });
  }
  use([] { find_yarn(); });
  use.finish();
}

}  // namespace

const Target hadoop{"hadoop", run};

}  // namespace hibana::fuzz
