import io.accio.config.Configuration;
import io.accio.engine.Accio;
import io.accio.engine.LiveView;
import io.accio.engine.Row;
import io.accio.engine.Session;
import io.accio.engine.TableEditor;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** Keeps the two best players of a game in a Java list. It needs no server. */
public class Leaderboard {
  public static void main(String[] arguments) {
    try (Accio accio = Accio.open(Configuration.ofUrls(Map.of()));
        Session session = accio.session()) {
      session.execute("CREATE TABLE scores (player text, points integer)");
      session.execute(
          """
          CREATE MATERIALIZED VIEW best AS
          SELECT player, sum(points) AS total FROM scores GROUP BY player ORDER BY 2 DESC LIMIT 2
          """);
      TableEditor scores = session.table("scores");
      scores.insert("Ada", 30);
      scores.insert("Bo", 20);

      Comparator<Row> byTotal = Comparator.comparing(row -> row.get("total", Long.class));
      try (LiveView<List<Row>> best = LiveView.sorted(accio, "best", byTotal.reversed())) {
        List<Row> before =
            best.listen(
                change -> System.out.println("-" + change.removed() + " +" + change.added()));

        session.begin();
        scores.insert("Cy", 25);
        scores.insert("Cy", 25);
        session.commit();

        System.out.println(before + " became " + best.snapshot());
      }
    }
  }
}
