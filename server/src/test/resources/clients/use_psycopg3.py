import datetime
import decimal
import logging
import uuid

import psycopg

# Whether psycopg warns of an aborted pipeline depends on when the error reaches it.
logging.getLogger("psycopg").setLevel(logging.ERROR)

db = psycopg.connect("")
db.add_notice_handler(lambda notice: print(notice.severity, notice.sqlstate))
KINDS = "SELECT * FROM shop.kinds ORDER BY id"


def attempt(work):
    try:
        work()
    except psycopg.Error as error:
        print(error.sqlstate, db.info.transaction_status.name)


for binary in (False, True):
    rows = db.execute(KINDS, binary=binary)
    print([(column.name, column.type_code) for column in rows.description])
    print(rows.fetchall())

values = [
    7,
    2**40,
    10**30,
    1.5,
    decimal.Decimal("-0.010"),
    True,
    "it's ?",
    b"\0\1",
    None,
    datetime.date(2024, 2, 29),
    datetime.time(1, 2, 3),
    datetime.datetime(2024, 2, 29, 1, 2, tzinfo=datetime.timezone.utc),
    datetime.timedelta(days=-1, seconds=5),
    uuid.UUID(int=5),
    [1, None, 3],
    psycopg.types.json.Jsonb({"a": [1]}),
]
for mark in ("%t", "%b"):
    print(db.execute("SELECT " + ", ".join([mark] * len(values)), values).fetchone())

# It prepares a query at its sixth run, and sends DEALLOCATE ALL after a rollback.
for key in range(1, 9):
    print(db.execute("SELECT total FROM shop.orders WHERE id = %s LIMIT %s", [key, 1]).fetchone())
print(
    db.execute(
        "SELECT id FROM shop.customer WHERE mood = %s OR name = ANY(%s) ORDER BY 1", ["sad", ["Cy"]]
    ).fetchall()
)
db.rollback()

with db.cursor("pages", binary=True) as named:
    named.itersize = 200
    named.execute("SELECT id, day FROM shop.orders WHERE id > %s ORDER BY id", [20])
    print([column.name for column in named.description], named.fetchmany(2), sum(1 for _ in named))

db.execute("CREATE TABLE notes (id integer PRIMARY KEY, note text)")
db.cursor().executemany("INSERT INTO notes VALUES (%s, %s)", [(1, "a"), (2, "b")])


def nested():
    with db.transaction():
        db.execute("DELETE FROM notes WHERE id = 1")
        db.execute("INSERT INTO notes VALUES (2, 'again')")


attempt(nested)
db.commit()
db.autocommit = True


def pipeline():
    with db.pipeline():
        db.execute("INSERT INTO notes VALUES (%s, 'undone')", [3])
        db.execute("INSERT INTO notes VALUES (%s, 'twice')", [3])
        db.execute("INSERT INTO notes VALUES (%s, 'skipped')", [4])


attempt(pipeline)
with db.pipeline():
    answers = [db.execute("SELECT count(*) FROM notes WHERE id <= %s", [key]) for key in (1, 9)]
print([answer.fetchone() for answer in answers])

with db.cursor().copy("COPY notes FROM STDIN") as copy:
    copy.write_row((5, "tab\there"))
with db.cursor().copy("COPY notes FROM STDIN (FORMAT binary)") as copy:
    copy.set_types(["int4", "text"])
    copy.write_row((6, None))
with db.cursor().copy("COPY (TABLE notes ORDER BY id) TO STDOUT") as copy:
    print(list(copy.rows()))

several = db.execute("SELECT 1; SHOW DateStyle")
print(several.fetchall(), several.nextset(), several.fetchall())
db.execute("SET TIME ZONE 'Asia/Tokyo'")
print(db.info.timezone, db.execute("").statusmessage)
db.execute("COMMIT")
db.execute("DROP TABLE IF EXISTS notes, absent")
