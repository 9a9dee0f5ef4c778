package io.accio.core.system.objects;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.collect.BiMap;
import com.google.common.collect.HashBiMap;
import io.accio.config.EventLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Gives each object an oid that is a hash of its name, and so the same in every process. Safe to
 * share between threads.
 *
 * <p>Eight bits of an oid come from the source's name, and the next says whether a listing of
 * tables finds the object. So an oid from before a restart tells where to look. Of two objects with
 * one hash, the second to be seen takes the next free number. Both are then written to a file, so
 * that it does not matter in which order a later process sees them.
 */
final class OidRegistry {
  private static final int HASH_BITS = 22;
  private static final long HASH_MASK = (1L << HASH_BITS) - 1;
  private static final int SOURCE_SLOTS = 255;

  /** Lower oids are PostgreSQL's own, or those of roles. */
  private static final long FIRST_OID = 1 << 20;

  /** An object that has been forgotten is found again from its oid. */
  private static final int MOST_KEYS = 500_000;

  private static final Pattern LINE = Pattern.compile("(?m)^(\\d{1,10}) ([0-9a-f]{16})$");

  private final @Nullable Path file;
  private final Cache<Long, ObjectKey> keys = Caffeine.newBuilder().maximumSize(MOST_KEYS).build();

  /** The oids of the objects that have collided, by their fingerprints. */
  private final BiMap<Long, Long> pinned = HashBiMap.create();

  /** With no file, or none that can be written, collisions are remembered only by this process. */
  OidRegistry(@Nullable Path file) {
    this.file = file;
    if (file != null && Files.exists(file)) {
      try {
        LINE.matcher(new String(Files.readAllBytes(file), UTF_8))
            .results()
            .forEach(
                line ->
                    pinned.forcePut(
                        Long.parseUnsignedLong(line.group(2), 16), Long.valueOf(line.group(1))));
      } catch (IOException e) {
        EventLog.warn("The file of oids cannot be read, so a few objects may get new ones", e);
      }
    }
  }

  /** Whether an object of this source, or with no name one of Accio's own, could have the oid. */
  static boolean mayBeOf(String source, long oid) {
    return oid >> (HASH_BITS + 1) == slot(source);
  }

  /** Whether it would be the oid of a schema or a table. */
  static boolean isListed(long oid) {
    return (oid >> HASH_BITS & 1) == 0;
  }

  synchronized long oid(ObjectKey key) {
    long fingerprint = key.fingerprint();
    Long known = pinned.get(fingerprint);
    if (known != null) {
      keys.put(known, key);
      return known;
    }
    long range = (slot(key.source()) << 1 | (key.isListed() ? 0 : 1)) << HASH_BITS;
    Map<Long, Long> collided = new HashMap<>();
    for (long hash = fingerprint; ; hash++) {
      long oid = Math.max(range | (hash & HASH_MASK), FIRST_OID + (hash & (FIRST_OID - 1)));
      Long holder = pinned.inverse().get(oid);
      ObjectKey other = holder == null ? keys.get(oid, free -> key) : null;
      if (key.equals(other)) {
        if (hash != fingerprint) {
          collided.put(fingerprint, oid);
          pin(collided);
        }
        return oid;
      } else if (other != null) {
        collided.put(other.fingerprint(), oid);
      }
    }
  }

  /** What has the oid, if this process has come across it. */
  Optional<ObjectKey> key(long oid) {
    return Optional.ofNullable(keys.getIfPresent(oid));
  }

  private static long slot(String source) {
    return source.isEmpty() ? 0 : 1 + Math.floorMod(source.hashCode(), SOURCE_SLOTS);
  }

  private void pin(Map<Long, Long> oids) {
    pinned.putAll(oids);
    if (file == null || !Files.isDirectory(file.resolveSibling("."))) {
      return;
    }
    // The line break comes first, in case a crash has cut the last line short.
    StringBuilder lines = new StringBuilder("\n");
    oids.forEach(
        (fingerprint, oid) ->
            lines.append(oid + " " + HexFormat.of().toHexDigits(fingerprint) + "\n"));
    try {
      Files.writeString(file, lines, UTF_8, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    } catch (IOException e) {
      EventLog.warn("The file of oids cannot be written, so a few objects may get new ones", e);
    }
  }
}
