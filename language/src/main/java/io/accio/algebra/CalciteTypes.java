package io.accio.algebra;

import io.accio.types.Kind;
import io.accio.types.SqlType;
import io.accio.types.TypeCode;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeImpl;
import org.apache.calcite.rel.type.RelDataTypeSystem;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeFactoryImpl;
import org.apache.calcite.sql.type.SqlTypeName;

/**
 * Carries our types through Calcite. They are opaque to it and always nullable, so that none of its
 * own ideas about precision, padding or coercion can change an answer.
 */
public final class CalciteTypes {
  static final Factory FACTORY = new Factory();
  private static final RelDataType BOOLEAN = FACTORY.nullableBoolean();

  private CalciteTypes() {}

  /** The type of an expression. */
  public static SqlType of(RexNode expression) {
    return of(expression.getType());
  }

  /** The type of a relation's column. */
  public static SqlType of(RelNode relation, int column) {
    return of(relation.getRowType().getFieldList().get(column).getType());
  }

  /** The types of a relation's columns. */
  public static List<SqlType> of(RelNode relation) {
    return relation.getRowType().getFieldList().stream().map(field -> of(field.getType())).toList();
  }

  static SqlType of(RelDataType type) {
    return type instanceof Opaque opaque ? opaque.type : SqlType.BOOLEAN;
  }

  static RelDataType calcite(SqlType type) {
    return type.kind() == Kind.BOOLEAN ? BOOLEAN : FACTORY.intern(new Opaque(type));
  }

  static RelDataType row(List<SqlType> types) {
    RelDataTypeFactory.Builder row = FACTORY.builder();
    for (int i = 0; i < types.size(); i++) {
      row.add("c" + i, calcite(types.get(i)));
    }
    return row.build();
  }

  private static final class Opaque extends RelDataTypeImpl {
    private final SqlType type;

    Opaque(SqlType type) {
      super(null);
      this.type = type;
      computeDigest();
    }

    @Override
    protected void generateTypeString(StringBuilder text, boolean withDetail) {
      text.append(type);
      SqlType scalar = type.scalar();
      scalar
          .labels()
          .forEach(label -> text.append(' ').append(label.length()).append(':').append(label));
      if (scalar.kind() == Kind.COLLATED && scalar.elementType().isVarchar()) {
        text.append(" varchar");
      }
      if (scalar.kind().hasCodec() || !scalar.name().isEmpty()) {
        text.append(' ').append(TypeCode.of(type)).append(' ').append(scalar.name());
      }
    }

    @Override
    public SqlTypeName getSqlTypeName() {
      return SqlTypeName.OTHER;
    }

    @Override
    public boolean isNullable() {
      return true;
    }
  }

  static final class Factory extends SqlTypeFactoryImpl {
    private Factory() {
      super(RelDataTypeSystem.DEFAULT);
    }

    private RelDataType intern(RelDataType type) {
      return canonize(type);
    }

    private RelDataType nullableBoolean() {
      return createTypeWithNullability(createSqlType(SqlTypeName.BOOLEAN), true);
    }

    @Override
    public RelDataType createTypeWithNullability(RelDataType type, boolean nullable) {
      return type instanceof Opaque || type.isStruct()
          ? type
          : super.createTypeWithNullability(type, nullable);
    }

    /** The binder has already given the branches of a union one type. */
    @Override
    public RelDataType leastRestrictive(List<RelDataType> types) {
      return types.get(0);
    }
  }
}
