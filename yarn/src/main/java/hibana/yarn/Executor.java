package hibana.yarn;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.LocalResource;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.client.api.AMRMClient.ContainerRequest;

/** An executor that a driver has asked for. */
final class Executor {
  /**
   * The ticket travels among the container's credentials, which the node leaves in a file. It is a
   * line of its own there, so that the shell need not know that file's format.
   */
  private static final String COMMAND =
      "exec </dev/null ><LOG_DIR>/stdout 2><LOG_DIR>/stderr;"
          + " (umask 077; LC_ALL=C sed -n 's/^hibana-ticket //p' {{HADOOP_TOKEN_FILE_LOCATION}}"
          + " | base64 -d >ticket);"
          + " HADOOP_USER_NAME={{USER}} TMPDIR={{PWD}}/tmp"
          + " exec /bin/sh {{PWD}}/bundle/run {{PWD}}/ticket";

  final DriverLink driver;
  final String id;
  final Resource size;
  private final LocalResource bundle;
  private final String ticket;

  // These two are under the lock of `Containers`. It has the first while it waits for the second.
  ContainerRequest request;
  ContainerId container;

  /** The ticket is in Base64. */
  Executor(DriverLink driver, String id, Resource size, LocalResource bundle, String ticket) {
    this.driver = driver;
    this.id = id;
    this.size = size;
    this.bundle = bundle;
    this.ticket = ticket;
  }

  ContainerLaunchContext launchContext() throws IOException {
    Credentials credentials = new Credentials();
    credentials.addSecretKey(
        new Text("hibana.ticket"), ("\nhibana-ticket " + ticket + "\n").getBytes(US_ASCII));
    DataOutputBuffer bytes = new DataOutputBuffer();
    credentials.writeTokenStorageToStream(bytes);
    return ContainerLaunchContext.newInstance(
        Map.of("bundle", bundle),
        Map.of(),
        List.of(COMMAND),
        null,
        ByteBuffer.wrap(bytes.getData(), 0, bytes.getLength()),
        null);
  }
}
