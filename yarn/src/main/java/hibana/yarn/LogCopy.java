package hibana.yarn;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.EnumSet;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.client.HdfsDataOutputStream;
import org.apache.hadoop.hdfs.client.HdfsDataOutputStream.SyncFlag;

/** Keeps a growing file copied to HDFS, since a node's own logs go when the application ends. */
final class LogCopy {
  private final File log;
  private final FileSystem files;
  private final Path path;
  private FSDataOutputStream copy;
  private long copied;

  LogCopy(File log, FileSystem files, Path path) {
    this.log = log;
    this.files = files;
    this.path = path;
  }

  /** After a fault, the next call begins the copy anew. */
  synchronized void catchUp() {
    try {
      if (!copyMore()) return;
      // Readers go by the length that the name node has.
      if (copy instanceof HdfsDataOutputStream) {
        ((HdfsDataOutputStream) copy).hsync(EnumSet.of(SyncFlag.UPDATE_LENGTH));
      }
    } catch (IOException cause) {
      System.err.println("cannot copy " + log + ": " + cause);
      copy = null;
      copied = 0;
    }
  }

  synchronized void finish() throws IOException {
    catchUp();
    copyMore();
    if (copy != null) copy.close();
  }

  private boolean copyMore() throws IOException {
    if (log.length() <= copied) return false;
    if (copy == null) copy = files.create(path);
    try (InputStream more = new FileInputStream(log)) {
      copied = more.skip(copied) + more.transferTo(copy);
    }
    return true;
  }
}
