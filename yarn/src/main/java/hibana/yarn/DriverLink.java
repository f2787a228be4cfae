package hibana.yarn;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;
import jdk.net.ExtendedSocketOptions;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.api.records.LocalResource;
import org.apache.hadoop.yarn.api.records.LocalResourceType;
import org.apache.hadoop.yarn.api.records.LocalResourceVisibility;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.URL;

/** The call to a driver, whose orders it carries out. core/src/yarn/protocol.hpp has the lines. */
final class DriverLink {
  private static final int CONNECT_MILLISECONDS = 60_000;

  private final String host;
  private final int port;
  private final int patienceSeconds;
  private final String secret;
  private final String certificate;
  private final Containers containers;
  private final Map<String, Executor> executors = new HashMap<>();
  private volatile PrintStream news;

  DriverLink(byte[] invitation, Containers containers) {
    String[] lines = new String(invitation, UTF_8).split("\n", 5);
    host = lines[0];
    port = Integer.parseInt(lines[1]);
    patienceSeconds = Integer.parseInt(lines[2]);
    secret = lines[3];
    certificate = lines[4];
    this.containers = containers;
  }

  /** Until the driver says how it has ended. Throws if it is gone, or was never there. */
  FinalApplicationStatus serve() throws IOException {
    try (Socket socket = call()) {
      news = new PrintStream(socket.getOutputStream(), false, UTF_8);
      tell(secret);
      return obey(new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)));
    } finally {
      executors.values().forEach(containers::stop);
    }
  }

  void placed(Executor executor, Container container) {
    tell("placed " + executor.id + " " + container.getId() + " on " + container.getNodeId());
  }

  void ended(Executor executor, int status, String diagnostics) {
    tell("ended " + executor.id + " " + status + " " + diagnostics);
  }

  /** A failure to write shows as the end of the orders. */
  private void tell(String line) {
    byte[] bytes = (line.replaceAll("\\s+", " ") + "\n").getBytes(UTF_8);
    news.write(bytes, 0, bytes.length);
  }

  private Socket call() throws IOException {
    Socket plain = new Socket();
    try {
      plain.setTcpNoDelay(true);
      plain.setKeepAlive(true); // The driver's machine may die without a word.
      plain.setOption(ExtendedSocketOptions.TCP_KEEPIDLE, patienceSeconds);
      plain.setOption(ExtendedSocketOptions.TCP_KEEPINTERVAL, 5);
      plain.setOption(ExtendedSocketOptions.TCP_KEEPCOUNT, 6);
      plain.connect(new InetSocketAddress(host, port), CONNECT_MILLISECONDS);
      var factory = trustingOnlyTheDriver().getSocketFactory();
      SSLSocket socket = (SSLSocket) factory.createSocket(plain, host, port, true);
      socket.startHandshake();
      return socket;
    } catch (IOException | GeneralSecurityException cause) {
      plain.close();
      throw new IOException(
          String.format(
              "%s cannot call the driver on %s, port %d: %s; if it still runs, set"
                  + " hibana.driver.host to an address of it that all nodes can reach",
              System.getenv("NM_HOST"), host, port, cause),
          cause);
    }
  }

  private SSLContext trustingOnlyTheDriver() throws IOException, GeneralSecurityException {
    var pem = new ByteArrayInputStream(certificate.getBytes(UTF_8));
    KeyStore trusted = KeyStore.getInstance("PKCS12");
    trusted.load(null, null);
    trusted.setCertificateEntry(
        "driver", CertificateFactory.getInstance("X.509").generateCertificate(pem));
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(trusted);
    SSLContext context = SSLContext.getInstance("TLSv1.3");
    context.init(null, trust.getTrustManagers(), null);
    return context;
  }

  private FinalApplicationStatus obey(BufferedReader orders) throws IOException {
    Resource size = null;
    LocalResource bundle = null;
    for (String line; (line = orders.readLine()) != null; ) {
      String[] words = line.split(" ");
      switch (words[0]) {
        case "executors":
          size = Resource.newInstance(Long.parseLong(words[1]), Integer.parseInt(words[2]));
          bundle = archive(words[3], Long.parseLong(words[4]), Long.parseLong(words[5]));
          break;
        case "start":
          executors.put(words[1], new Executor(this, words[1], size, bundle, words[2]));
          containers.start(executors.get(words[1]));
          break;
        case "stop":
          containers.stop(executors.remove(words[1]));
          break;
        case "end":
          return FinalApplicationStatus.valueOf(words[1]);
        default:
          throw new IOException("hibana.yarn.jar is of another release than the driver");
      }
    }
    throw new IOException("the driver has gone");
  }

  private static LocalResource archive(String encodedUrl, long size, long timestamp) {
    Path path = new Path(new String(Base64.getDecoder().decode(encodedUrl), UTF_8));
    return LocalResource.newInstance(
        URL.fromPath(path),
        LocalResourceType.ARCHIVE,
        LocalResourceVisibility.APPLICATION,
        size,
        timestamp);
  }
}
