package io.accio.server.login;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.hash.Hashing;
import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import io.accio.config.EventLog;
import io.accio.config.ServerConfig;
import java.net.InetAddress;
import java.time.Duration;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;

/**
 * Refuses an address from which too many logins have failed. Many people can share an address, so
 * one user's failures shut out only that user, until the address has ten times as many in all.
 */
public final class FailedLogins {
  private static final int USERS_PER_ADDRESS = 10;
  private static final int MOST_REMEMBERED = 100_000;

  /** One machine can take any address of its IPv6 network. */
  private static final int NETWORK_BYTES = 8;

  /**
   * @param until when they are forgotten, by {@link System#nanoTime}
   */
  private record Failures(int count, long until) {}

  private final Cache<String, Failures> recent =
      CacheBuilder.newBuilder().maximumSize(MOST_REMEMBERED).build();
  private final LongAdder total = new LongAdder();

  /** How many logins have given a wrong password or an unknown user. */
  public long total() {
    return total.sum();
  }

  /** Fails if this user may not try from this address now. */
  synchronized void check(InetAddress address, String user, ServerConfig.Limits limits) {
    if (count(key(address, user)) >= limits.failedLogins()
        || count(key(address)) >= limits.failedLogins() * USERS_PER_ADDRESS) {
      throw new AccioException(
              ErrorCode.INVALID_AUTHORIZATION,
              "Too many logins from " + address.getHostAddress() + " have failed.")
          .withHint("Try again in " + Math.max(1, limits.lockoutTime().toSeconds()) + " seconds.");
    }
  }

  /**
   * Tries a proof and counts its failure in one step, so that guessing in parallel gains nothing.
   */
  synchronized boolean attempt(
      InetAddress address, String user, ServerConfig.Limits limits, BooleanSupplier proof) {
    check(address, user, limits);
    if (proof.getAsBoolean()) {
      return true;
    }
    total.increment();
    add(key(address), limits.failedLogins() * USERS_PER_ADDRESS, limits.lockoutTime());
    add(key(address, user), limits.failedLogins(), limits.lockoutTime());
    // The name is left out, as it is often a password that was typed in the wrong place.
    EventLog.warn("A login from " + address.getHostAddress() + " has failed");
    return false;
  }

  private void add(String key, int limit, Duration time) {
    Failures earlier = recent.getIfPresent(key);
    int count = count(key) + 1;
    boolean sameEnd = count > 1 && count < limit;
    recent.put(
        key,
        new Failures(
            count,
            earlier != null && sameEnd ? earlier.until() : System.nanoTime() + time.toNanos()));
  }

  private int count(String key) {
    Failures failures = recent.getIfPresent(key);
    return failures == null || failures.until() - System.nanoTime() < 0 ? 0 : failures.count();
  }

  private static String key(InetAddress address) {
    return HexFormat.of().formatHex(Arrays.copyOf(address.getAddress(), NETWORK_BYTES));
  }

  /** It holds a hash, as a name can be long. */
  private static String key(InetAddress address, String user) {
    return key(address) + Hashing.sha256().hashUnencodedChars(user);
  }
}
