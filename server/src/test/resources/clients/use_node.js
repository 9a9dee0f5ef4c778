const { Pool } = require("pg");

async function main() {
  const pool = new Pool({ max: 1, statement_timeout: 60000 });
  const db = await pool.connect();
  const show = async (...query) => {
    try {
      const result = await db.query(...query);
      console.log(JSON.stringify([result].flat().map((each) => [each.command, each.rowCount, each.rows])));
    } catch (error) {
      console.log(error.code, error.position);
    }
  };

  await show("SELECT * FROM shop.kinds ORDER BY id");
  await show("SELECT id, name, tags FROM shop.customer WHERE id = ANY($1) ORDER BY id", [[1, 2]]);
  for (const id of [1, 2]) {
    await show({ name: "order", text: "SELECT * FROM shop.orders WHERE id = $1", values: [id] });
  }
  await show("SELECT 1 AS one; SELECT 'two' AS two");
  await show("SELECT 1; SELECT nothing");
  await show("BEGIN");
  await show("CREATE TABLE notes (id integer PRIMARY KEY, made timestamptz, doc jsonb)");
  await show("INSERT INTO notes VALUES ($1, $2, $3)", [1, new Date(86400000), { a: [1] }]);
  await show("TABLE notes");
  await show("INSERT INTO notes VALUES (1)");
  await show("COMMIT");
  await show("TABLE notes");
  db.release();
  await pool.end();
}

main();
