import asyncio
import io

import asyncpg


async def main():
    async with asyncpg.create_pool(min_size=1, max_size=1) as pool:
        async with pool.acquire() as db:
            await use(db)
            await db.execute("SET application_name = 'borrowed'")
        # The pool has reset the session.
        print(repr(await pool.fetchval("SHOW application_name")))


async def use(db):
    print(db.get_server_version().major)
    print(await db.fetch("SELECT * FROM shop.kinds ORDER BY id"))
    print(await db.fetch("SELECT * FROM shop.customer WHERE id = ANY($1) ORDER BY id", [1, 3]))
    lookup = await db.prepare("SELECT day FROM shop.orders WHERE id = $1 AND total > $2 LIMIT $3")
    print([each.name for each in lookup.get_parameters()], await lookup.fetchval(4, 1, 1))

    async with db.transaction(isolation="repeatable_read", readonly=True):
        cursor = await db.cursor("SELECT id FROM shop.orders ORDER BY id")
        print(await cursor.fetch(2), await cursor.forward(10), await cursor.fetchrow())
        print(sum([row["id"] async for row in db.cursor("SELECT id FROM shop.orders")]))

    await db.execute("CREATE TABLE notes (id integer PRIMARY KEY, note text)")
    await db.executemany("INSERT INTO notes VALUES ($1, $2)", [(1, "a"), (2, "b")])
    try:
        await db.executemany("INSERT INTO notes VALUES ($1, $2)", [(3, "c"), (1, "again")])
    except asyncpg.UniqueViolationError as error:
        print(error.sqlstate)
    print(await db.copy_records_to_table("notes", records=[(4, None)]))
    output = io.BytesIO()
    await db.copy_from_query("TABLE notes ORDER BY id", output=output, format="csv", header=True)
    print(output.getvalue())
    print(await db.execute("DROP TABLE notes"))


asyncio.run(main())
