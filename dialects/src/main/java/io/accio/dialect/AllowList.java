package io.accio.dialect;

import static java.util.stream.Collectors.groupingBy;

import io.accio.function.Call;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The calls that a database computes just as we do. The first entry that covers a call wins. */
public final class AllowList {
  private final Map<String, List<Translation>> byName;

  private AllowList(List<Translation> entries) {
    this.byName = entries.stream().collect(groupingBy(Translation::name));
  }

  public static AllowList of(List<List<Translation>> families) {
    return new AllowList(families.stream().flatMap(List::stream).toList());
  }

  public Optional<String> template(Call call) {
    return byName.getOrDefault(call.name(), List.of()).stream()
        .flatMap(entry -> entry.template().apply(call).stream())
        .findFirst();
  }
}
