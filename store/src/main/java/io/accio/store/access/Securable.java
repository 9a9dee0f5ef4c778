package io.accio.store.access;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.accio.parse.Identifiers;

/** What a privilege is granted on. What is in a source is known only by its name. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
@JsonSubTypes({
  @JsonSubTypes.Type(value = Securable.Database.class, name = "database"),
  @JsonSubTypes.Type(value = Securable.PublicSchema.class, name = "public"),
  @JsonSubTypes.Type(value = Securable.OwnObject.class, name = "object"),
  @JsonSubTypes.Type(value = Securable.WholeSource.class, name = "source"),
  @JsonSubTypes.Type(value = Securable.Schema.class, name = "schema"),
  @JsonSubTypes.Type(value = Securable.SourceTable.class, name = "table")
})
public sealed interface Securable {
  record Database() implements Securable {}

  /** The schema of Accio's own views and tables. */
  record PublicSchema() implements Securable {}

  /** A view or local table. Its id outlasts a rename, and is not given to another. */
  record OwnObject(long id) implements Securable {}

  /** A source or a part of one. */
  sealed interface InSource extends Securable {
    String source();

    /** Its name in full, as a statement takes it. */
    String name();
  }

  record WholeSource(String source) implements InSource {
    @Override
    public String name() {
      return Identifiers.quoteIfNeeded(source);
    }
  }

  record Schema(String source, String schema) implements InSource {
    @Override
    public String name() {
      return new WholeSource(source).name() + "." + Identifiers.quoteIfNeeded(schema);
    }

    /** Whether the other is one of its tables. */
    public boolean holds(Securable other) {
      return other instanceof SourceTable table
          && table.source.equals(source)
          && table.schema.equals(schema);
    }
  }

  record SourceTable(String source, String schema, String table) implements InSource {
    @Override
    public String name() {
      return new Schema(source, schema).name() + "." + Identifiers.quoteIfNeeded(table);
    }
  }
}
