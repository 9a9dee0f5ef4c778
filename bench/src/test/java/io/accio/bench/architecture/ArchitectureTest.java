package io.accio.bench.architecture;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.summingInt;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.accio.bench.architecture.Modules.SourceFile;
import io.accio.executor.FetchStatistics;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the main code of every module to the shape that docs/architecture.md describes. */
class ArchitectureTest {
  /** A module may use only the rows above its own. */
  private static final List<Set<String>> ROWS =
      List.of(
          Set.of("workload", "config"),
          Set.of("language"),
          Set.of("dialects"),
          Set.of("sources"),
          Set.of("cost-model"),
          Set.of("partitioner"),
          Set.of("accio-core"),
          Set.of("transfer"),
          Set.of("executor"),
          Set.of("store"),
          Set.of("local-engine"),
          Set.of("jdbc", "server", "spark"),
          Set.of("cli", "bench"));

  /** What a front end must leave to the engine. */
  private static final String[] ENGINE_INTERNALS = {
    "io.accio.algebra..",
    "io.accio.sql..",
    "io.accio.core.bind..",
    "io.accio.core.simplify..",
    "io.accio.core.match..",
    "io.accio.core.place..",
    "io.accio.engine.query..",
    "io.accio.engine.storage..",
    "io.accio.executor..",
    "io.accio.store.."
  };

  private static final List<SourceFile> FILES = Modules.sourceFiles();

  private static final Map<String, Set<String>> MODULES_BY_PACKAGE =
      FILES.stream()
          .collect(groupingBy(SourceFile::packageName, mapping(SourceFile::module, toSet())));

  private static JavaClasses classes;

  @BeforeAll
  static void importEveryModule() {
    // No rule looks into a library, and reading them all takes long.
    ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
    classes =
        new ClassFileImporter().importPaths(modules().stream().map(Modules::classes).toList());
    assertThat(FILES)
        .filteredOn(file -> file.isClass() && !classes.contain(file.className()))
        .extracting(SourceFile::className)
        .as("classes that are not compiled. Build every module first, with `just build`")
        .isEmpty();
  }

  static List<String> modules() {
    return Modules.names();
  }

  @ParameterizedTest
  @MethodSource("modules")
  void aModuleUsesOnlyTheRowsAboveIt(String module) {
    int row = rowOf(module);
    noClasses()
        .that(areIn(module, module::equals))
        .should()
        .dependOnClassesThat(
            areIn(
                "a module that is not above it",
                used -> !used.equals(module) && rowOf(used) >= row))
        .check(classes);
  }

  @Test
  void noPackagesFormACycle() {
    slices().matching("io.accio.(**)").should().beFreeOfCycles().check(classes);
  }

  @Test
  void frontEndsUseOnlyTheApiOfTheEngine() {
    // The engine hands out FetchStatistics in its QueryStatistics.
    noClasses()
        .that(areIn("a front end", Set.of("jdbc", "server", "cli")::contains))
        .should()
        .dependOnClassesThat(
            resideInAnyPackage(ENGINE_INTERNALS).and(not(belongToAnyOf(FetchStatistics.class))))
        .check(classes);
  }

  @Test
  void noPackageIsSplitOverModules() {
    assertThat(Maps.filterValues(MODULES_BY_PACKAGE, modules -> modules.size() > 1)).isEmpty();
  }

  @Test
  void everyPackageHasAPackageInfo() {
    assertThat(FILES)
        .filteredOn(file -> !file.isClass())
        .extracting(SourceFile::packageName)
        .containsAll(MODULES_BY_PACKAGE.keySet());
  }

  @Test
  void noTwoClassesShareASimpleName() {
    Map<String, List<SourceFile>> byName =
        FILES.stream().filter(SourceFile::isClass).collect(groupingBy(SourceFile::simpleName));
    assertThat(Maps.filterValues(byName, files -> files.size() > 1)).isEmpty();
  }

  @Test
  void noModuleHoldsOverAFifthOfTheCode() {
    Map<String, Integer> lines =
        FILES.stream().collect(groupingBy(SourceFile::module, summingInt(SourceFile::lines)));
    int total = lines.values().stream().mapToInt(Integer::intValue).sum();
    assertThat(Maps.filterValues(lines, own -> own > total / 5))
        .as("modules with over a fifth of all %s lines", total)
        .isEmpty();
  }

  private static DescribedPredicate<JavaClass> areIn(String description, Predicate<String> module) {
    return describe(
        "are in " + description,
        type ->
            MODULES_BY_PACKAGE.getOrDefault(type.getPackageName(), Set.of()).stream()
                .anyMatch(module));
  }

  private static int rowOf(String module) {
    return IntStream.range(0, ROWS.size())
        .filter(row -> ROWS.get(row).contains(module))
        .findFirst()
        .orElseThrow(() -> new AssertionError(module + " has no row in the module order"));
  }
}
