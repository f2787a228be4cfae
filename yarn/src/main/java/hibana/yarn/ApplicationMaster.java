package hibana.yarn;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/**
 * Starts and stops containers for a driver, which YARN allows only over Hadoop's own RPC. In
 * cluster mode it also runs that driver. It listens on no port.
 *
 * <p>Its one argument is the container's folder for logs. All else comes among the application's
 * credentials, which YARN neither shows nor pastes into a script.
 */
public final class ApplicationMaster {
  private ApplicationMaster() {}

  public static void main(String[] arguments) {
    try {
      run(arguments[0]);
      System.exit(0);
    } catch (Throwable cause) {
      abort(cause);
    }
  }

  /** YARN puts the end of standard error in the application's diagnostics. */
  static void abort(Throwable cause) {
    cause.printStackTrace();
    System.exit(1);
  }

  static void inBackground(Runnable work) {
    Thread thread = new Thread(work);
    thread.setDaemon(true);
    thread.setUncaughtExceptionHandler((unused, cause) -> abort(cause));
    thread.start();
  }

  private static void run(String logs) throws Exception {
    Configuration configuration = new YarnConfiguration();
    configuration.setBoolean("fs.automatic.close", false); // Logs are copied during shutdown.
    Credentials given = UserGroupInformation.getCurrentUser().getCredentials();
    Path staging = new Path(new String(given.getSecretKey(new Text("hibana.staging")), UTF_8));
    byte[] invitation = given.getSecretKey(new Text("hibana.invitation"));

    Containers containers = new Containers(configuration);
    if (invitation == null) {
      containers.finish(new Driver(configuration, staging, logs).run(containers));
      return;
    }
    try {
      containers.finish(new Outcome(new DriverLink(invitation, containers).serve(), ""));
    } catch (IOException gone) {
      staging.getFileSystem(configuration).delete(staging, true);
      containers.finish(new Outcome(FinalApplicationStatus.FAILED, gone.getMessage()));
    }
  }
}
