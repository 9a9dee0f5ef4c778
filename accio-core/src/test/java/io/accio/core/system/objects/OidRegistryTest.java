package io.accio.core.system.objects;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OidRegistryTest {
  /** So many tables of one source have dozens of pairs with one hash. */
  private static final List<ObjectKey> TABLES =
      IntStream.range(0, 20_000)
          .mapToObj(i -> new ObjectKey(ObjectKey.Category.TABLE, "shop", "public", "t" + i, ""))
          .toList();

  @TempDir Path folder;

  @Test
  void tablesThatCollideGetOidsOfTheirOwn() {
    OidRegistry registry = new OidRegistry(null);
    Map<ObjectKey, Long> oids = Maps.toMap(TABLES, registry::oid);
    assertThat(Set.copyOf(oids.values()))
        .hasSameSizeAs(TABLES)
        .allMatch(oid -> oid > 16_384 && oid <= Integer.MAX_VALUE);
    assertThat(TABLES)
        .allMatch(
            key ->
                registry.key(oids.get(key)).equals(Optional.of(key))
                    && registry.oid(key) == oids.get(key));
  }

  @Test
  void theFileKeepsThemInWhateverOrderTheyComeAfterARestart() throws IOException {
    Path file = folder.resolve("oids");
    Files.writeString(file, "123 0a1b");
    Map<ObjectKey, Long> before = Maps.toMap(TABLES, new OidRegistry(file)::oid);
    assertThat(
            Maps.difference(Maps.toMap(Lists.reverse(TABLES), new OidRegistry(file)::oid), before)
                .entriesDiffering())
        .isEmpty();
    assertThat(
            Maps.difference(Maps.toMap(Lists.reverse(TABLES), new OidRegistry(null)::oid), before)
                .entriesDiffering())
        .isNotEmpty()
        .hasSizeLessThan(200);
  }
}
