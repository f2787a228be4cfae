package hibana.yarn;

import static java.nio.file.attribute.PosixFilePermissions.asFileAttribute;
import static java.nio.file.attribute.PosixFilePermissions.fromString;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.apache.hadoop.yarn.api.records.FinalApplicationStatus.FAILED;
import static org.apache.hadoop.yarn.api.records.FinalApplicationStatus.KILLED;
import static org.apache.hadoop.yarn.api.records.FinalApplicationStatus.SUCCEEDED;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** The driver of cluster mode, as a child process. core/src/yarn/protocol.hpp has the files. */
final class Driver {
  private static final int GRACE_SECONDS = 5;

  private final FileSystem files;
  private final Path staging;
  private final File desk = new File("master").getAbsoluteFile();
  private final List<LogCopy> logs;
  private final Process process;
  private volatile boolean killed;

  Driver(Configuration configuration, Path staging, String logFolder) throws IOException {
    files = staging.getFileSystem(configuration);
    this.staging = staging;
    Files.createDirectory(desk.toPath(), asFileAttribute(fromString("rwx------")));
    Files.writeString(new File(desk, "staging").toPath(), staging.toString());

    File output = new File(logFolder, "driver.out");
    File errors = new File(logFolder, "driver.err");
    var command = new ProcessBuilder("/bin/sh", new File("bundle/run").getAbsolutePath());
    command.redirectInput(new File("/dev/null")).redirectOutput(output).redirectError(errors);
    command.environment().remove("CLASSPATH");
    command.environment().put("MALLOC_ARENA_MAX", "4"); // As YARN has it, and unlike this process.
    command.environment().put("TMPDIR", new File("tmp").getAbsolutePath());
    command.environment().put("HIBANA_DRIVER_HOST", System.getenv("NM_HOST"));
    command.environment().put("HIBANA_YARN_MASTER", desk.getPath());
    process = command.start();
    logs =
        List.of(
            new LogCopy(output, files, new Path(staging, "stdout")),
            new LogCopy(errors, files, new Path(staging, "stderr")));
  }

  /** Until it ends. */
  Outcome run(Containers containers) throws IOException, InterruptedException {
    // YARN's own kill leaves only a moment.
    Runtime.getRuntime().addShutdownHook(new Thread(() -> logs.forEach(LogCopy::catchUp)));
    ApplicationMaster.inBackground(this::watchStaging);
    while (!process.waitFor(100, MILLISECONDS)) acceptInvitations(containers);

    int status = process.exitValue();
    String diagnostics = "The driver's exit status was " + status + ".";
    try {
      for (LogCopy log : logs) log.finish();
      files.delete(new Path(staging, "programs"), true);
      try (var file = files.create(new Path(staging, "status"))) {
        file.writeBytes(status + "\n");
      }
    } catch (IOException cause) {
      diagnostics += " Its logs could not be copied: " + cause;
    }
    return new Outcome(killed ? KILLED : status == 0 ? SUCCEEDED : FAILED, diagnostics);
  }

  /** Each context that the driver makes leaves one. */
  private void acceptInvitations(Containers containers) throws IOException {
    for (File file : desk.listFiles((unused, name) -> name.endsWith(".invitation"))) {
      DriverLink link = new DriverLink(Files.readAllBytes(file.toPath()), containers);
      Files.delete(file.toPath());
      ApplicationMaster.inBackground(
          () -> {
            try {
              link.serve();
            } catch (IOException gone) {
              System.err.println(gone.getMessage());
            }
          });
    }
  }

  /** HDFS may keep this waiting, or be away for a time, and the driver goes on all the same. */
  private void watchStaging() {
    try {
      while (!process.waitFor(1, SECONDS)) {
        logs.forEach(LogCopy::catchUp);
        if (!askedToStop()) continue;
        killed = true;
        process.destroy();
        if (!process.waitFor(GRACE_SECONDS, SECONDS)) process.destroyForcibly();
      }
    } catch (InterruptedException cause) {
      ApplicationMaster.abort(cause);
    }
  }

  private boolean askedToStop() {
    try {
      return files.exists(new Path(staging, "stop"));
    } catch (IOException away) {
      return false;
    }
  }
}
