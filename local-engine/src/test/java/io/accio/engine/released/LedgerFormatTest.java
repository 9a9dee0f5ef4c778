package io.accio.engine.released;

import static java.util.Comparator.comparing;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.reflect.ClassPath;
import io.accio.store.StoreMetadata;
import java.io.IOException;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

/**
 * Lists every name that can reach the ledger's JSON, which is more than any one store holds. No
 * class's name is among them.
 */
class LedgerFormatTest {
  private final Set<String> lines = new TreeSet<>();
  private final Map<Class<?>, String> described = new HashMap<>();

  @Test
  void fieldsAndConstantsKeepTheirStoredNames() throws IOException {
    ClassPath.from(getClass().getClassLoader()).getAllClasses().stream()
        .filter(info -> info.getName().startsWith("io.accio."))
        .map(ClassPath.ClassInfo::load)
        .filter(type -> type.isAnnotationPresent(StoreMetadata.Tag.class))
        .sorted(comparing(LedgerFormatTest::tag))
        .forEach(type -> describe(tag(type), type));

    assertThat(lines)
        .as(
            "Users' stores hold these names. Keep a renamed field's with @JsonProperty, and list a"
                + " new one in ledger-format.txt only if a store without it still opens.")
        .containsExactlyInAnyOrderElementsOf(Released.text("ledger-format.txt").lines().toList());
  }

  private void describe(String path, Type type) {
    if (type instanceof ParameterizedType list && list.getRawType() == List.class) {
      describe(path + "[]", list.getActualTypeArguments()[0]);
      return;
    } else if (type instanceof ParameterizedType map && map.getRawType() == Map.class) {
      describe(path + "{}", map.getActualTypeArguments()[1]);
      return;
    }
    Class<?> kind = (Class<?>) type;
    if (kind.isPrimitive() || kind.getName().startsWith("java.")) {
      lines.add(path + ": " + kind.getSimpleName());
    } else if (described.putIfAbsent(kind, path) != null) {
      lines.add(path + ": as " + described.get(kind));
    } else if (kind.isEnum()) {
      lines.add(
          path
              + ": "
              + Arrays.stream(kind.getFields())
                  .filter(Field::isEnumConstant)
                  .map(constant -> storedName(constant, constant.getName()))
                  .sorted()
                  .toList());
    } else if (kind.isSealed()) {
      Arrays.stream(kind.getPermittedSubclasses()).forEach(each -> describe(path, each));
    } else {
      for (RecordComponent field : kind.getRecordComponents()) {
        describe(
            path + "." + storedName(field.getAccessor(), field.getName()), field.getGenericType());
      }
    }
  }

  private static String storedName(AnnotatedElement member, String own) {
    JsonProperty given = member.getAnnotation(JsonProperty.class);
    return given == null ? own : given.value();
  }

  private static String tag(Class<?> type) {
    return type.getAnnotation(StoreMetadata.Tag.class).value();
  }
}
