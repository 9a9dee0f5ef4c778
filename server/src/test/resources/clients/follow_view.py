import psycopg

writer = psycopg.connect("", autocommit=True)
writer.execute("CREATE TABLE events AS SELECT 1 AS n")
writer.execute("CREATE MATERIALIZED VIEW counted AS SELECT count(*) FROM events")

with psycopg.connect("") as db, db.cursor("changes") as changes:
    changes.execute("SUBSCRIBE counted")
    print("cursor", [row[1:] for row in changes.fetchmany(100)])
    writer.execute("INSERT INTO events VALUES (2)")
    print("cursor", [row[1:] for row in changes.fetchmany(100)])

db = psycopg.connect("", autocommit=True)
rows = db.cursor().stream("SUBSCRIBE counted")
print("stream", next(rows)[1:])
rows.close()
db.close()

writer.execute("DROP TABLE events CASCADE")
