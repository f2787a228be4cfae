"""The test cluster's configuration files. Its network is its own, so its ports are fixed."""

from xml.sax.saxutils import escape

FAIL_OVER = "org.apache.hadoop.hdfs.server.namenode.ha.ConfiguredFailoverProxyProvider"
STATE_STORE = "org.apache.hadoop.yarn.server.resourcemanager.recovery.FileSystemRMStateStore"
MANAGER_PORTS = {"": 8032, "scheduler.": 8030, "resource-tracker.": 8031, "admin.": 8033}
LOGGING = """\
log4j.rootLogger=WARN,console
log4j.appender.console=org.apache.log4j.ConsoleAppender
log4j.appender.console.target=System.err
log4j.appender.console.layout=org.apache.log4j.PatternLayout
log4j.appender.console.layout.ConversionPattern=%d{HH:mm:ss} %p %c{1}: %m%n
"""


def write_site(path, properties):
    rows = "".join(
        f"  <property><name>{name}</name><value>{escape(str(value))}</value></property>\n"
        for name, value in properties.items()
    )
    path.write_text(f'<?xml version="1.0"?>\n<configuration>\n{rows}</configuration>\n')


def core_site(folder):
    return {
        "fs.defaultFS": "hdfs://lake",
        "hadoop.tmp.dir": folder / "tmp",
        "ipc.client.connect.retry.interval": 100,
    }


def hdfs_site():
    site = {
        "dfs.nameservices": "lake",
        "dfs.ha.namenodes.lake": "nn0,nn1",
        "dfs.client.failover.proxy.provider.lake": FAIL_OVER,
        "dfs.client.failover.sleep.base.millis": 50,
        "dfs.replication": 1,
        "dfs.blocksize": "1m",
        "dfs.ls.limit": 20,
        "dfs.namenode.safemode.extension": 0,
    }
    for i in range(2):
        site[f"dfs.namenode.rpc-address.lake.nn{i}"] = f"localhost:{8020 + i}"
        site[f"dfs.namenode.http-address.lake.nn{i}"] = f"localhost:{9870 + i}"
    return site


def yarn_site(folder, resource_managers):
    """Each node has 4096 MB and 4 cores."""
    site = {
        "yarn.minicluster.fixed.ports": "true",
        "yarn.minicluster.use-rpc": "true",
        "yarn.minicluster.yarn.nodemanager.resource.memory-mb": 4096,
        "yarn.nodemanager.resource.cpu-vcores": 4,
        "yarn.nodemanager.disk-health-checker.enable": "false",
        "yarn.scheduler.minimum-allocation-mb": 128,
        "yarn.scheduler.maximum-allocation-mb": 4096,
        "yarn.resourcemanager.nodemanagers.heartbeat-interval-ms": 200,
        "yarn.resourcemanager.connect.retry-interval.ms": 200,
        "yarn.resourcemanager.hostname": "localhost",
    }
    if resource_managers == 1:
        return site
    site |= {
        "yarn.resourcemanager.ha.enabled": "true",
        "yarn.resourcemanager.ha.automatic-failover.enabled": "false",
        "yarn.resourcemanager.ha.rm-ids": "rm0,rm1",
        "yarn.resourcemanager.cluster-id": "test",
        "yarn.resourcemanager.recovery.enabled": "true",
        "yarn.resourcemanager.store.class": STATE_STORE,
        "yarn.resourcemanager.fs.state-store.uri": (folder / "manager-state").as_uri(),
        "yarn.resourcemanager.work-preserving-recovery.scheduling-wait-ms": 500,
    }
    for i in range(2):
        for name, port in (MANAGER_PORTS | {"webapp.": 8088}).items():
            site[f"yarn.resourcemanager.{name}address.rm{i}"] = f"localhost:{port + 100 * i}"
    return site


def capacity_scheduler():
    return {
        "yarn.scheduler.capacity.root.queues": "default",
        "yarn.scheduler.capacity.root.default.capacity": 100,
        "yarn.scheduler.capacity.maximum-am-resource-percent": 1,
    }
