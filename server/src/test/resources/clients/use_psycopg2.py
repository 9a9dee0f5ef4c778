import psycopg2
import psycopg2.extras

db = psycopg2.connect("")
cur = db.cursor()


def show(sql, *values):
    try:
        cur.execute(sql, values or None)
        print(cur.statusmessage, cur.description and cur.fetchall())
    except psycopg2.Error as error:
        print(error.pgcode, db.info.transaction_status)


show("SELECT id, name, tags FROM shop.customer WHERE id = ANY(%s) ORDER BY id", [1, 2])
show("SELECT id, flag, exact, local, instant, span, doc, numbers FROM shop.kinds ORDER BY id")
show("SELECT id FROM shop.kinds WHERE doc ? %s", "a")
show("SELECT 1 / 0")
show("SELECT 1")
db.rollback()

with db.cursor("pages") as named:
    named.itersize = 64
    named.execute("SELECT id, total FROM shop.orders ORDER BY id")
    print(named.fetchmany(2))
    named.scroll(10)
    print(named.fetchone())
    named.scroll(100, mode="absolute")
    print(named.fetchone(), sum(total for _, total in named))
with db.cursor("held", withhold=True) as named:
    named.execute("SELECT id FROM shop.orders ORDER BY id")
    db.commit()
    print(named.fetchmany(3))

db.set_session(readonly=True)
show("CREATE TABLE notes (id integer)")
db.rollback()
db.set_session(readonly=False)

show("CREATE TABLE notes (id integer PRIMARY KEY, note text)")
psycopg2.extras.execute_values(cur, "INSERT INTO notes VALUES %s", [(1, "a"), (2, None)])
psycopg2.extras.execute_batch(cur, "UPDATE notes SET note = %s WHERE id = %s", [("b\\'", 2)] * 2)
db.commit()
show("INSERT INTO notes VALUES (1, 'again')")
db.commit()
show("SELECT * FROM notes ORDER BY id")
db.reset()
db.autocommit = True
show("DROP TABLE notes")
