package io.accio.core.system.objects;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.util.List;

/**
 * Names an object of the catalog in a way that lasts. Parts that it does not have are empty.
 *
 * @param source empty for Accio's own objects
 * @param schema as the source calls it
 * @param parent the table or type that it is, or that it belongs to
 */
record ObjectKey(
    ObjectKey.Category category, String source, String schema, String parent, String name) {
  /** Their names go into the oids, so they must stay as they are. */
  enum Category {
    SCHEMA,
    TABLE,
    INDEX,
    CONSTRAINT,
    DEFAULT,
    TYPE,
    ARRAY,
    LABEL,
    FUNCTION
  }

  /** The same in every process. */
  long fingerprint() {
    Hasher hasher = Hashing.murmur3_128().newHasher();
    for (String part : List.of(category.name(), source, schema, parent, name)) {
      hasher.putInt(part.length()).putUnencodedChars(part);
    }
    return hasher.hash().asLong();
  }

  /** Whether listing a source's tables comes across it. */
  boolean isListed() {
    return category == Category.SCHEMA || category == Category.TABLE;
  }
}
