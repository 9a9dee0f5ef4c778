package io.accio.function.library;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toUnmodifiableMap;

import com.google.common.collect.Sets;
import io.accio.function.Builtin;
import io.accio.function.Overload;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The functions that describe the catalog's objects. The binder adds one more argument to each
 * call, the {@linkplain io.accio.catalog.CatalogLookup#handle handle} of its statement's lookup.
 *
 * <p>They are no part of the {@link Library}, so no source is sent them. Few queries need them, so
 * they are defined only then, and the local engine has one builtin for them all.
 */
public final class CatalogFunctions {
  /** Takes a value and the codes of two types, and is {@link ObjectNames#cast}. */
  public static final String CAST = "catalog_cast";

  /** Takes a setting's name, whether it may be missing, and all names and values in turn. */
  public static final String SETTING = "catalog_setting";

  /** Those that only the binder may call. */
  public static final Set<String> INTERNAL = Set.of(CAST, SETTING);

  /** Its last argument names the builtin that is given the others. */
  public static final Builtin BUILTIN = Builtin.nonStrict("catalog", CatalogFunctions::apply);

  private CatalogFunctions() {}

  public static List<Overload> named(String name) {
    return Definitions.BY_NAME.getOrDefault(name, List.of());
  }

  public static Set<String> names() {
    return Sets.difference(Definitions.BY_NAME.keySet(), INTERNAL);
  }

  private static @Nullable String apply(List<@Nullable String> arguments) {
    int last = arguments.size() - 1;
    return Objects.requireNonNull(Definitions.BUILTINS.get(arguments.get(last)))
        .apply(arguments.subList(0, last));
  }

  private static final class Definitions {
    private static final List<Overload> ALL =
        Stream.of(
                ObjectFunctions.definitions(),
                PrivilegeFunctions.definitions(),
                TypeFunctions.definitions(),
                ServerFunctions.definitions())
            .flatMap(List::stream)
            .map(FunctionDefinition::seeingCatalog)
            .flatMap(FunctionDefinition::overloads)
            .toList();

    static final Map<String, Builtin> BUILTINS =
        ALL.stream()
            .map(Definitions::builtin)
            .distinct()
            .collect(toUnmodifiableMap(Builtin::name, builtin -> builtin));

    static final Map<String, List<Overload>> BY_NAME =
        Map.copyOf(
            ALL.stream()
                .map(each -> each.through(BUILTIN, List.of(builtin(each).name())))
                .collect(groupingBy(Overload::name)));

    private static Builtin builtin(Overload overload) {
      return Objects.requireNonNull(overload.builtin());
    }
  }
}
