package hibana.yarn;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateResponse;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerExitStatus;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerStatus;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.client.api.AMRMClient;
import org.apache.hadoop.yarn.client.api.AMRMClient.ContainerRequest;
import org.apache.hadoop.yarn.client.api.NMClient;
import org.apache.hadoop.yarn.exceptions.YarnException;

/** The application's dealings with the resource manager and the node managers. */
final class Containers {
  private static final long EAGER_MILLISECONDS = 50;
  /** A driver waits only seconds to hear how an executor ended. */
  private static final long IDLE_MILLISECONDS = 500;

  private final AMRMClient<ContainerRequest> manager = AMRMClient.createAMRMClient();
  private final NMClient nodes = NMClient.createNMClient();
  private final Resource largest;
  private final Semaphore changed = new Semaphore(0);

  private final Map<Long, Executor> waiting = new HashMap<>();
  private final Map<ContainerId, Executor> running = new HashMap<>();
  private long requests;
  private volatile boolean finishing;

  /** Registers the application. */
  Containers(Configuration configuration) throws IOException, YarnException {
    manager.init(configuration);
    manager.start();
    nodes.init(configuration);
    nodes.start();
    String host = System.getenv("NM_HOST");
    largest = manager.registerApplicationMaster(host, -1, "").getMaximumResourceCapability();
    ApplicationMaster.inBackground(this::keepInTouch);
  }

  synchronized void start(Executor executor) {
    // YARN would answer such a request by ending the whole application.
    if (executor.size.getMemorySize() > largest.getMemorySize()
        || executor.size.getVirtualCores() > largest.getVirtualCores()) {
      String reason = "it needs " + executor.size + ", and the queue's most is " + largest;
      executor.driver.ended(executor, ContainerExitStatus.INVALID, reason);
      return;
    }
    executor.request =
        new ContainerRequest(executor.size, null, null, Priority.newInstance(1), ++requests);
    waiting.put(requests, executor);
    manager.addContainerRequest(executor.request);
    changed.release();
  }

  /** Withdraws its request, or has YARN kill its container. */
  synchronized void stop(Executor executor) {
    if (executor.request != null) withdraw(executor);
    if (running.remove(executor.container) != null) {
      manager.releaseAssignedContainer(executor.container);
    }
    changed.release();
  }

  /** YARN then ends any containers that are left. */
  void finish(Outcome outcome) throws IOException, YarnException {
    finishing = true;
    manager.unregisterApplicationMaster(outcome.status, outcome.diagnostics, "");
  }

  private void withdraw(Executor executor) {
    waiting.remove(executor.request.getAllocationRequestId());
    manager.removeContainerRequest(executor.request);
    executor.request = null;
  }

  /** The client itself retries, and follows a fail-over. */
  private void keepInTouch() {
    long pause = IDLE_MILLISECONDS;
    try {
      while (!finishing) {
        AllocateResponse news = manager.allocate(0);
        news.getAllocatedContainers().forEach(this::use);
        news.getCompletedContainersStatuses().forEach(this::report);
        boolean eager = changed.tryAcquire(pause, TimeUnit.MILLISECONDS);
        changed.drainPermits();
        pause = eager ? EAGER_MILLISECONDS : Math.min(pause * 3 / 2, IDLE_MILLISECONDS);
      }
    } catch (IOException | YarnException | InterruptedException cause) {
      if (!finishing) ApplicationMaster.abort(cause);
    }
  }

  private synchronized void use(Container container) {
    Executor executor = waiting.get(container.getAllocationRequestId());
    if (executor == null) {
      manager.releaseAssignedContainer(container.getId());
      return;
    }
    withdraw(executor);
    executor.container = container.getId();
    running.put(container.getId(), executor);
    executor.driver.placed(executor, container);
    ApplicationMaster.inBackground(() -> launch(executor, container)); // The node may not answer.
  }

  private void launch(Executor executor, Container container) {
    try {
      nodes.startContainer(container, executor.launchContext());
    } catch (IOException | YarnException cause) {
      stop(executor);
      executor.driver.ended(executor, ContainerExitStatus.INVALID, cause.toString());
    }
  }

  private synchronized void report(ContainerStatus status) {
    Executor executor = running.remove(status.getContainerId());
    if (executor != null) {
      executor.driver.ended(executor, status.getExitStatus(), status.getDiagnostics());
    }
  }
}
