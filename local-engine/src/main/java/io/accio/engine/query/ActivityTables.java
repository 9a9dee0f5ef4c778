package io.accio.engine.query;

import com.google.common.collect.Maps;
import com.google.common.net.InetAddresses;
import io.accio.catalog.CatalogLookup;
import io.accio.catalog.Rights;
import io.accio.core.catalog.FederatedCatalog;
import io.accio.core.system.scan.TableRows;
import io.accio.engine.access.SessionUser;
import io.accio.engine.activity.Activity;
import io.accio.engine.activity.QueryRecord;
import io.accio.engine.activity.SessionActivity;
import io.accio.engine.activity.SessionRecord;
import io.accio.types.Interval;
import io.accio.types.Jsonb;
import java.math.BigDecimal;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The rows of {@code pg_stat_activity} and {@code accio.queries} that one user may see. */
final class ActivityTables {
  private ActivityTables() {}

  static TableRows<?> sessions(Activity activity, SessionUser viewer) {
    return TableRows.<SessionRecord>of(
            wanted ->
                activity.sessions().stream()
                    .map(SessionActivity::record)
                    .filter(session -> viewer.oversees(session.caller().userId()))
                    .toList())
        .fixed("datid", CatalogLookup.DATABASE_OID)
        .fixed("datname", FederatedCatalog.DATABASE)
        .column("pid", SessionRecord::id)
        .column("usesysid", session -> session.caller().userId())
        .column("usename", session -> session.caller().user())
        .column("application_name", session -> session.caller().application())
        .column("client_addr", session -> host(session.client()))
        .column(
            "client_port", session -> session.client() == null ? -1 : session.client().getPort())
        .column("backend_start", time(SessionRecord::started))
        .column("xact_start", time(SessionRecord::transactionStarted))
        .column(
            "query_start",
            time(session -> session.query() == null ? null : session.query().started()))
        .column("state_change", time(SessionRecord::stateChanged))
        .column("state", session -> session.state().toString())
        .column("query", session -> session.query() == null ? "" : session.query().sql())
        .fixed("backend_type", "client backend");
  }

  static TableRows<?> queries(Activity activity, SessionUser viewer) {
    Rights rights = viewer.rights();
    // A view may read sources whose names its reader must not learn.
    Function<QueryRecord, Map<String, Long>> bytes =
        query -> Maps.filterKeys(query.bytes(), rights::sees);
    return TableRows.<QueryRecord>of(
            wanted ->
                activity.queries().stream()
                    .filter(query -> viewer.oversees(query.caller().userId()))
                    .toList())
        .column("id", QueryRecord::id)
        .column("pid", QueryRecord::session)
        .column("usename", query -> query.caller().user())
        .column("application_name", query -> query.caller().application())
        .column("client_addr", query -> host(query.client()))
        .column("state", query -> query.state().toString())
        .column("started", time(QueryRecord::started))
        .column(
            "duration", query -> new Interval(0, 0, TimeUnit.MICROSECONDS.convert(query.time())))
        .column("rows", QueryRecord::rows)
        .column("bytes", query -> bytes.apply(query).values().stream().reduce(0L, Long::sum))
        .column("bytes_by_source", query -> json(bytes.apply(query)))
        .column("sqlstate", QueryRecord::sqlState)
        .column("query", QueryRecord::sql);
  }

  private static String json(Map<String, Long> numbers) {
    return new Jsonb.Fields(
            Maps.transformValues(numbers, number -> new Jsonb.Numeric(BigDecimal.valueOf(number))))
        .toString();
  }

  /** An inet has no scope, such as the interface of a link-local address. */
  private static @Nullable String host(@Nullable InetSocketAddress client) {
    return client == null
        ? null
        : InetAddresses.toAddrString(client.getAddress()).replaceFirst("%.*", "");
  }

  private static <T> Function<T, @Nullable Object> time(Function<T, @Nullable Instant> getter) {
    return row -> {
      Instant moment = getter.apply(row);
      return moment == null
          ? null
          : OffsetDateTime.ofInstant(moment.truncatedTo(ChronoUnit.MICROS), ZoneOffset.UTC);
    };
  }
}
