import java.io.BufferedReader;
import java.io.File;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FsShell;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.ha.HAServiceProtocol.RequestSource;
import org.apache.hadoop.ha.HAServiceProtocol.StateChangeRequestInfo;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.hdfs.MiniDFSNNTopology;
import org.apache.hadoop.hdfs.MiniDFSNNTopology.NNConf;
import org.apache.hadoop.hdfs.MiniDFSNNTopology.NSConf;
import org.apache.hadoop.hdfs.protocol.HdfsConstants;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;
import org.apache.hadoop.yarn.client.cli.ApplicationCLI;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.MiniYARNCluster;

/**
 * HDFS and YARN in one process, as the site files on the class path describe them. It obeys each
 * line of standard input, whose words lie between tabs, and answers with a status. What a command
 * prints goes to the file "reply".
 */
public final class Servers {
  private static MiniDFSCluster hdfs;
  private static MiniYARNCluster yarn;

  /** The arguments are the numbers of data nodes, resource managers and node managers. */
  public static void main(String[] arguments) throws Exception {
    PrintStream statuses = System.out;
    System.setOut(System.err);
    int[] counts = Arrays.stream(arguments).mapToInt(Integer::parseInt).toArray();
    try {
      startHdfs(counts[0]);
      if (counts[2] > 0) startYarn(counts[1], counts[2]);
      statuses.println(0);
      var lines = new BufferedReader(new InputStreamReader(System.in));
      for (String line; (line = lines.readLine()) != null; ) {
        statuses.println(obey(line.split("\t")));
      }
    } catch (Throwable failure) {
      failure.printStackTrace();
    }
    Runtime.getRuntime().halt(0);
  }

  private static void startHdfs(int dataNodes) throws Exception {
    var service = new NSConf("lake");
    for (int i = 0; i < 2; i++) {
      service.addNN(new NNConf("nn" + i).setIpcPort(8020 + i).setHttpPort(9870 + i));
    }
    hdfs =
        new MiniDFSCluster.Builder(new HdfsConfiguration(), new File("hdfs").getAbsoluteFile())
            .nnTopology(new MiniDFSNNTopology().addNameservice(service))
            .numDataNodes(dataNodes)
            .storagesPerDatanode(1)
            .build();
    hdfs.transitionToActive(0);
    hdfs.waitActive();
  }

  private static void startYarn(int resourceManagers, int nodeManagers) throws Exception {
    yarn = new MiniYARNCluster("yarn", resourceManagers, nodeManagers, 1, 1);
    yarn.init(new YarnConfiguration());
    yarn.start();
    if (!yarn.waitForNodeManagersToConnect(120_000)) throw new Exception("nodes are missing");
  }

  private static int obey(String[] words) throws Exception {
    String[] rest = Arrays.copyOfRange(words, 1, words.length);
    if (words[0].equals("dfs")) return run(new FsShell(), new HdfsConfiguration(), rest);
    if (words[0].equals("yarn")) return run(new ApplicationCLI(), new YarnConfiguration(), rest);
    int index = Integer.parseInt(words[1]);
    var forced = new StateChangeRequestInfo(RequestSource.REQUEST_BY_USER_FORCED);
    switch (words[0]) {
      case "activate-name-node" -> hdfs.transitionToActive(index);
      case "stand-by-name-node" -> hdfs.transitionToStandby(index);
      case "allow-names" ->
          hdfs.getFileSystem(0).setQuota(new Path(words[2]), index, HdfsConstants.QUOTA_DONT_SET);
      case "stop-node-manager" -> yarn.getNodeManager(index).stop();
      case "activate-resource-manager" ->
          yarn.getResourceManager(index).getRMContext().getRMAdminService()
              .transitionToActive(forced);
      case "stand-by-resource-manager" ->
          yarn.getResourceManager(index).getRMContext().getRMAdminService()
              .transitionToStandby(forced);
      default -> throw new IllegalArgumentException(words[0]);
    }
    return 0;
  }

  private static int run(Tool tool, Configuration configuration, String[] words) throws Exception {
    try (var reply = new PrintStream("reply")) {
      System.setOut(reply);
      if (tool instanceof ApplicationCLI command) {
        command.setSysOutPrintStream(reply);
        command.setSysErrPrintStream(reply);
      }
      return ToolRunner.run(configuration, tool, words);
    } finally {
      System.setOut(System.err);
    }
  }
}
