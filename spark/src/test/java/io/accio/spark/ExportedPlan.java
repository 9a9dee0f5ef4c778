package io.accio.spark;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.accio.core.RewriteOptions;
import io.accio.core.Rewriter;
import java.io.IOException;
import java.util.List;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Runs a JSON plan as the manual says to, through Spark's own JDBC reader. */
final class ExportedPlan {
  private ExportedPlan() {}

  static JsonNode of(Rewriter rewriter, String sql) throws IOException {
    RewriteOptions options = RewriteOptions.DEFAULT.withTarget("spark");
    return new ObjectMapper().readTree(rewriter.rewrite(sql, List.of(), options).toJson());
  }

  /** Every source of the plan is at this URL. */
  static Dataset<Row> run(JsonNode plan, String url) {
    SparkSession plain = TestSpark.SESSION.newSession();
    plan.at("/local/setup").forEach(statement -> plain.sql(statement.asText()));
    for (JsonNode pushdown : plan.get("pushdowns")) {
      DataFrameReader reader =
          plain
              .read()
              .format("jdbc")
              .option("url", url)
              .option("dbtable", "(" + pushdown.get("sql").asText() + ") AS t")
              .option(
                  "sessionInitStatement",
                  pushdown.get("setup").valueStream().map(JsonNode::asText).collect(joining("; ")));
      pushdown
          .path("sparkInfo")
          .forEachEntry((option, value) -> reader.option(option, value.asText()));
      reader
          .load()
          .selectExpr(
              pushdown.get("columns").valueStream().map(ExportedPlan::cast).toArray(String[]::new))
          .createOrReplaceTempView(pushdown.get("name").asText());
    }
    return plain.sql(plan.at("/local/sql").asText());
  }

  private static String cast(JsonNode column) {
    return "CAST(`%1$s` AS %2$s) AS `%1$s`"
        .formatted(column.get("name").asText(), column.get("type").asText());
  }
}
