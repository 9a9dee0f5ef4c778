package io.accio.executor;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.config.LocalConfig;
import io.accio.dialect.duckdb.DuckDbSyntax;
import io.accio.duckdb.DuckDbFault;
import io.accio.host.NativeLibraries;
import io.accio.source.duckdb.SpillFolder;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;

/**
 * The in-memory DuckDB database that finishes queries. It can reach no file but its own spill files
 * and the store's. It starts with the first query that needs it, which spares the others the
 * loading of its library.
 */
public final class LocalDatabase implements AutoCloseable {
  private final LocalConfig config;
  private final long memory;
  private final AdmissionQueue admission;
  private final StoreReaders storeReaders = new StoreReaders();
  private @Nullable SpillFolder spillFolder;
  private @Nullable DuckDBConnection root;
  private boolean closed;

  /** It may take so many bytes of memory. */
  public LocalDatabase(LocalConfig config, long memory) {
    this.config = config;
    this.memory = memory;
    this.admission = new AdmissionQueue(memory, config.queueTimeout());
  }

  /** A session of its own, whose temporary tables no other sees and which are dropped with it. */
  public synchronized DuckDBConnection connect() throws SQLException {
    if (closed) {
      throw new AccioException(ErrorCode.CANCELLED, "Accio has been closed.");
    }
    if (root == null) {
      root = start();
    }
    return root.duplicate();
  }

  /** Where work waits before it uses the memory. */
  public AdmissionQueue admission() {
    return admission;
  }

  public StoreReaders storeReaders() {
    return storeReaders;
  }

  /** A place for a file that it may open, and that goes when it is closed. */
  public synchronized Path temporaryFile(String name) {
    return spillFolder().resolve(name);
  }

  @Override
  public synchronized void close() {
    closed = true;
    try (SpillFolder unusedFolder = spillFolder;
        DuckDBConnection unused = root) {
      root = null;
      spillFolder = null;
    } catch (SQLException e) {
      throw LocalErrors.translate(e);
    }
  }

  @DuckDbFault.Workaround(DuckDbFault.CHECKPOINT_IN_COMMIT)
  private DuckDBConnection start() throws SQLException {
    NativeLibraries.loadDuckDb();
    DuckDBConnection connection =
        (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", settings());
    try (Statement statement = connection.createStatement()) {
      for (String sql : DuckDbSyntax.setup()) {
        statement.execute(sql);
      }
      BuiltinFunctions.register(connection);
      if (config.storage() != null) {
        String folder = LocalConfig.storeFolder(config.storage()).toString().replace("'", "''");
        statement.execute("SET allowed_directories = ['" + folder + "']");
      }
      // The store makes its own checkpoints, and none of a state that a failure has left.
      statement.execute("SET checkpoint_threshold = '1000 TB'");
      statement.execute("PRAGMA disable_checkpoint_on_shutdown");
      statement.execute("SET enable_external_access = false");
      statement.execute(
          "SET allowed_configs = ['preserve_insertion_order', 'enable_optimizer', 'dynamic_or_filter_threshold']");
      statement.execute("SET lock_configuration = true");
      return connection;
    } catch (SQLException | RuntimeException e) {
      connection.close();
      throw e;
    }
  }

  @DuckDbFault.Workaround(DuckDbFault.DATABASE_INVALIDATION)
  private Properties settings() {
    Properties settings = new Properties();
    settings.setProperty(DuckDBDriver.JDBC_STREAM_RESULTS, "true");
    settings.setProperty("temp_directory", spillFolder().toString());
    // Otherwise one query's internal error fails all later ones. The store guards itself.
    settings.setProperty("disable_database_invalidation", "true");
    // A batch of large values may pass 2 GB.
    settings.setProperty("arrow_large_buffer_size", "true");
    settings.setProperty("autoinstall_known_extensions", "false");
    settings.setProperty("autoload_known_extensions", "false");
    settings.setProperty("memory_limit", memory + "B");
    return settings;
  }

  private Path spillFolder() {
    if (spillFolder == null) {
      spillFolder = SpillFolder.create();
    }
    return spillFolder.path();
  }
}
