package io.accio.spark;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.hadoop.fs.Path;
import org.apache.spark.rdd.RDD;

/** Takes back what Spark has stored for a query. */
final class Checkpoints {
  private Checkpoints() {}

  /** Spark itself leaves a checkpoint's files behind, even when the application ends. */
  static void drop(RDD<?> rows) {
    rows.unpersist(false);
    if (rows.getCheckpointFile().isDefined()) {
      Path folder = new Path(rows.getCheckpointFile().get());
      try {
        folder.getFileSystem(rows.context().hadoopConfiguration()).delete(folder, true);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
