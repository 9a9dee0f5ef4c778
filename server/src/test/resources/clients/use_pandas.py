import pandas
import sqlalchemy

engine = sqlalchemy.create_engine("postgresql+psycopg2://")
query = sqlalchemy.text("SELECT * FROM shop.orders WHERE id < :last ORDER BY id")

with engine.connect() as db:
    orders = pandas.read_sql_query(query, db, params={"last": 5}, parse_dates=["day"])
    print(orders, orders.dtypes)
    streamed = db.execution_options(stream_results=True)
    parts = pandas.read_sql_query(query, streamed, params={"last": 400}, chunksize=150)
    print([len(part) for part in parts])

print(pandas.read_sql_table("orders", engine, schema="shop").describe())

orders.to_sql("copied", engine, index=False)
orders.head(2).to_sql("copied", engine, index=False, if_exists="replace")
orders.tail(1).to_sql("copied", engine, index=False, if_exists="append")
try:
    with engine.begin() as db:
        orders.to_sql("copied", db, index=False, if_exists="replace")
        raise InterruptedError
except InterruptedError:
    print(pandas.read_sql("copied", engine).sort_values("id", ignore_index=True))
with engine.begin() as db:
    db.execute(sqlalchemy.text("DROP TABLE copied"))
