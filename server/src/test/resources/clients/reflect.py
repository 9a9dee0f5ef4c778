import warnings

import sqlalchemy

# It knows no type point, and some versions skip an index on an expression.
warnings.simplefilter("ignore", sqlalchemy.exc.SAWarning)

engine = sqlalchemy.create_engine("postgresql+psycopg2://")
inspector = sqlalchemy.inspect(engine)
print([name for name in inspector.get_schema_names() if name.startswith("shop")])
print(sorted(inspector.get_view_names("shop")), inspector.get_enums("shop"))
print(inspector.has_table("orders", "shop"), inspector.has_table("missing", "shop"))

for schema in ("shop", "shop.sales"):
    for table in sorted(inspector.get_table_names(schema)):
        print(schema, table, inspector.get_table_comment(table, schema))
        for column in inspector.get_columns(table, schema):
            facts = ("name", "type", "nullable", "default", "comment")
            print([column[fact] for fact in facts], "computed" in column)
        print(inspector.get_pk_constraint(table, schema))
        print(inspector.get_foreign_keys(table, schema))
        print(inspector.get_unique_constraints(table, schema))
        print(
            [check["name"] for check in inspector.get_check_constraints(table, schema)]
        )
        for index in inspector.get_indexes(table, schema):
            facts = (
                "name",
                "column_names",
                "unique",
                "column_sorting",
                "include_columns",
            )
            print([index.get(fact) for fact in facts])

orders = sqlalchemy.Table(
    "orders", sqlalchemy.MetaData(), schema="shop", autoload_with=engine
)
customer = orders.metadata.tables["shop.customer"]
glad = sqlalchemy.select(orders.c.id).join(customer).where(customer.c.mood == "glad")
with engine.connect() as db:
    print(db.execute(glad.order_by(orders.c.id).limit(3)).all())
