package io.accio.engine.faults;

import static io.accio.engine.faults.Shop.ask;
import static io.accio.engine.faults.Shop.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.core.RewriteOptions;
import io.accio.engine.Accio;
import io.accio.engine.QueryResult;
import io.accio.transfer.Cancellation;
import io.accio.workload.server.Database.Product;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Whatever befalls a server or the way to it, a query ends by name and leaves no work behind. */
@ParameterizedClass
@EnumSource(names = {"POSTGRES", "MARIADB"})
@Timeout(60)
class OutageTest {
  private static final String ONE = "SELECT n FROM shop.one";
  private static final String ENDLESS = "SELECT * FROM shop.endless";

  @TempDir Path folder;
  private final Shop shop;
  private final Cancellation cancellation = new Cancellation();

  OutageTest(Product product) {
    shop = new Shop(product);
  }

  @AfterEach
  void nothingRunsOn() throws InterruptedException {
    try (shop) {
      await(() -> shop.readers().isEmpty());
    }
  }

  @Test
  void aSourceThatIsDownFailsOnlyItsQueriesAndThenReturns() throws Exception {
    try (Accio accio = shop.open(folder, Map.of())) {
      shop.proxy.refuse();
      assertFails(
          () -> ask(accio, ONE + " UNION SELECT n FROM near.two"), "connect to source shop");
      assertThat(ask(accio, "SELECT n FROM near.two")).containsExactly("2");
      shop.proxy.leadTo(shop.serverPort);
      assertThat(ask(accio, ONE)).containsExactly("1");
    }
  }

  @Test
  void aKilledSessionIsNeverAShortAnswer() throws Exception {
    try (Accio accio = shop.open(folder, Map.of());
        QueryResult result = accio.query(ENDLESS)) {
      shop.readers().forEach(shop::kill);
      assertFails(() -> drain(result), "Source shop failed");
    }
  }

  @Test
  void aSourceThatHangsMeetsItsTimeoutInMidReadAndAtLogin() throws Exception {
    try (Accio accio = shop.open(folder, Map.of("timeoutSeconds", 2, "maxConnections", 1));
        QueryResult result = accio.query(ENDLESS)) {
      shop.proxy.stall();
      assertFails(() -> drain(result), "Source shop sent nothing for 2 seconds");
      assertThatThrownBy(() -> ask(accio, ONE)).hasMessageContaining("source shop");
      shop.proxy.resume();
    }
  }

  @Test
  void aCancelEndsAReadFromASourceThatHangs() throws Exception {
    try (Accio accio = shop.open(folder, Map.of())) {
      Future<?> query = startSilentQuery(accio);
      shop.proxy.stall();
      cancellation.cancel();
      assertThatThrownBy(query::get).cause().isSameAs(cancellation.reason());
      shop.proxy.resume();
      assertThat(ask(accio, ONE)).containsExactly("1");
    }
  }

  @Test
  void aCancelEndsPlanningOnASourceThatHangs() throws Exception {
    try (Accio accio = shop.open(folder, Map.of())) {
      assertThat(ask(accio, ONE)).containsExactly("1");
      shop.proxy.afterBytes(
          1,
          () -> {
            shop.proxy.stall();
            cancellation.cancel();
          });
      assertThatThrownBy(
              () -> accio.query(ENDLESS, List.of(), RewriteOptions.DEFAULT, cancellation))
          .isSameAs(cancellation.reason());
      shop.proxy.resume();
      assertThat(Thread.interrupted()).isFalse();
      assertThat(ask(accio, ONE)).containsExactly("1");
    }
  }

  @Test
  void workLostInAnOutageEndsWhenTheSourceIsBack() throws Exception {
    try (Accio accio = shop.open(folder, Map.of("maxConnections", 1))) {
      Future<?> query = startSilentQuery(accio);
      shop.proxy.refuse();
      shop.proxy.cut(false);
      assertThatThrownBy(query::get).hasMessageContaining("Source shop failed");
      assertFails(() -> ask(accio, ONE), "connect to source shop");
      shop.proxy.leadTo(shop.serverPort);
      assertThat(ask(accio, ONE)).containsExactly("1");
      await(() -> shop.readers().isEmpty());
    }
  }

  @Test
  void theWaitForAConnectionThatNobodyGivesBackEnds() throws Exception {
    try (Accio accio = shop.open(folder, Map.of("timeoutSeconds", 1, "maxConnections", 1));
        var unused = accio.rewriter().sources().get("shop").connection()) {
      assertThatThrownBy(() -> ask(accio, ONE))
          .hasMessageContainingAll("No connection to source shop", "maxConnections");
    }
  }

  private Future<?> startSilentQuery(Accio accio) throws InterruptedException {
    String sql = "SELECT * FROM shop.silent";
    Future<?> query =
        CompletableFuture.runAsync(
            () -> accio.query(sql, List.of(), RewriteOptions.DEFAULT, cancellation).close(),
            task -> new Thread(task).start());
    await(() -> !accio.running().isEmpty() && !shop.readers().isEmpty());
    return query;
  }

  private static void drain(QueryResult result) throws Exception {
    while (result.batches().loadNextBatch()) {
      assertThat(result.batches().bytesRead()).isPositive();
    }
  }

  private static void assertFails(ThrowingCallable work, String words) {
    assertThatThrownBy(work)
        .hasMessageContaining(words)
        .isInstanceOfSatisfying(
            AccioException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.SOURCE_FAILED));
  }
}
