import os

import pyodbc

ADDRESS = (
    "Driver={{PostgreSQL Unicode}};Server={PGHOST};Port={PGPORT};"
    "Database={PGDATABASE};Uid={PGUSER};Pwd={PGPASSWORD};"
).format(**os.environ)

for options in ("", "UseDeclareFetch=1;Fetch=150"):
    db = pyodbc.connect(ADDRESS + options)
    rows = db.execute("SELECT * FROM shop.kinds ORDER BY id")
    print([column[:2] for column in rows.description], rows.fetchall())
    print(
        db.execute(
            "SELECT name FROM shop.customer WHERE id = ? OR name = ? ORDER BY 1", 2, "Cy"
        ).fetchall()
    )
    print(sum(row.total for row in db.execute("SELECT total FROM shop.orders")))

    db.execute("CREATE TABLE notes (id integer PRIMARY KEY, note text)")
    db.cursor().executemany("INSERT INTO notes VALUES (?, ?)", [(1, "a"), (2, None)])
    # The driver puts a savepoint before each statement, so the transaction goes on.
    try:
        db.execute("INSERT INTO notes VALUES (?, ?)", 1, "again")
    except pyodbc.IntegrityError as error:
        print(error.args[0])
    print(db.execute("SELECT * FROM notes ORDER BY id").fetchall())
    db.rollback()
    db.close()

db = pyodbc.connect(ADDRESS)
print([row.table_name for row in db.cursor().tables(schema="shop")])
print([row[3:7] for row in db.cursor().columns(table="orders", schema="shop")])
print([row.column_name for row in db.cursor().primaryKeys("orders", schema="shop")])
