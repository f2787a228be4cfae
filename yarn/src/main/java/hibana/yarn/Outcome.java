package hibana.yarn;

import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;

/** What YARN shows of an application that has ended. */
final class Outcome {
  final FinalApplicationStatus status;
  final String diagnostics;

  Outcome(FinalApplicationStatus status, String diagnostics) {
    this.status = status;
    this.diagnostics = diagnostics;
  }
}
