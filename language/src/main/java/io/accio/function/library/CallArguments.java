package io.accio.function.library;

import io.accio.catalog.CatalogLookup;
import io.accio.types.ArrayText;
import io.accio.types.Collation;
import io.accio.types.Interval;
import io.accio.types.Jsonb;
import io.accio.types.SqlType;
import io.accio.types.TextForm;
import io.accio.types.TimeZones;
import io.accio.types.TypeCode;
import io.accio.types.Zone;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The arguments of one call, read from their canonical texts. */
final class CallArguments {
  private final List<@Nullable String> texts;
  private final int size;
  private final Collation collation;
  private final @Nullable String handle;

  /** When typed, the second half of the texts are the codes of the first half's types. */
  CallArguments(List<@Nullable String> texts, boolean typed) {
    this(texts, typed, Collation.C_UTF8, null);
  }

  private CallArguments(
      List<@Nullable String> texts, boolean typed, Collation collation, @Nullable String handle) {
    this.handle = handle;
    this.collation = collation;
    this.texts = texts;
    size = typed ? texts.size() / 2 : texts.size();
  }

  /** The last of the texts is the name of the call's collation. */
  static CallArguments collated(List<@Nullable String> texts) {
    int last = texts.size() - 1;
    return new CallArguments(
        texts.subList(0, last),
        false,
        Collation.parse(Objects.requireNonNull(texts.get(last))),
        null);
  }

  /** The last of the texts is the handle of the statement's catalog. */
  static CallArguments withCatalog(List<@Nullable String> texts) {
    int last = texts.size() - 1;
    return new CallArguments(texts.subList(0, last), false, Collation.C_UTF8, texts.get(last));
  }

  CatalogLookup catalog() {
    return CatalogLookup.of(Objects.requireNonNull(handle));
  }

  ObjectNames objects() {
    return new ObjectNames(catalog());
  }

  Collation collation() {
    return collation;
  }

  int size() {
    return size;
  }

  boolean hasNull() {
    for (String text : texts) {
      if (text == null) {
        return true;
      }
    }
    return false;
  }

  SqlType type(int position) {
    return TypeCode.parse(text(size + position));
  }

  List<@Nullable String> from(int position) {
    return texts.subList(position, size);
  }

  /** Null when the argument is NULL or was left off. */
  @Nullable String textOrNull(int position) {
    return position < size ? texts.get(position) : null;
  }

  String text(int position) {
    return Objects.requireNonNull(texts.get(position));
  }

  String text(int position, String otherwise) {
    return Objects.requireNonNullElse(textOrNull(position), otherwise);
  }

  int integer(int position) {
    return Integer.parseInt(text(position));
  }

  int integer(int position, int otherwise) {
    return position < size ? integer(position) : otherwise;
  }

  long oid(int position) {
    return Long.parseLong(text(position));
  }

  boolean truth(int position, boolean otherwise) {
    return position < size ? text(position).equals("t") : otherwise;
  }

  /** False for an argument that was left off. */
  boolean isNull(int position) {
    return position < size && texts.get(position) == null;
  }

  double real(int position) {
    return Double.parseDouble(text(position, "0"));
  }

  byte[] bytes(int position) {
    return (byte[]) TextForm.parse(SqlType.BYTEA, text(position));
  }

  LocalDate date(int position) {
    return (LocalDate) TextForm.parse(SqlType.DATE, text(position));
  }

  /** A time of day as the microseconds since midnight, which may be a whole day. */
  long time(int position) {
    LocalTime time = (LocalTime) TextForm.parse(SqlType.TIME, text(position));
    return time.equals(LocalTime.MAX) ? Interval.MICROS_PER_DAY : time.toNanoOfDay() / 1000;
  }

  /** A date, a timestamp, or a timestamptz in UTC. */
  LocalDateTime timestamp(int position) {
    return (LocalDateTime) TextForm.parse(SqlType.TIMESTAMP, text(position));
  }

  Zone zone(int position) {
    return TimeZones.ofArgument(text(position));
  }

  Interval interval(int position) {
    return (Interval) TextForm.parse(SqlType.INTERVAL, text(position));
  }

  Jsonb jsonb(int position) {
    return Jsonb.parse(text(position));
  }

  /** A NULL array counts as an empty one. */
  ArrayText array(int position) {
    return ArrayText.parse(text(position, "{}"));
  }

  /** The rows that an aggregate has gathered. */
  List<@Nullable String> rows() {
    List<@Nullable String> rows = new ArrayList<>();
    new JsonText(text(0)).elements().forEach(row -> rows.add(row.asText()));
    return rows;
  }
}
