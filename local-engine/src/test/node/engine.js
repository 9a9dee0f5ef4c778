// Serves one engine to NodeEngine.java: a JSON request on each line, and a reply to each.
// Values go both ways as text.
const quoted = (name) => `"${name}"`;

function clickhouse() {
  const session = new (require("chdb").Session)();
  process.on("exit", () => session.cleanup());
  const text = (value) => (value === null ? "NULL" : `'${value.replace(/[\\']/g, "\\$&")}'`);
  return {
    run(sql) {
      const lines = session.query(sql, "JSONCompactStringsEachRow").split("\n").filter(Boolean);
      return lines.map((line) => JSON.parse(line).map((value) => (value === "ᴺᵁᴸᴸ" ? null : value)));
    },
    store(name, columns, rows) {
      const layout = columns.map((column) => `${quoted(column.name)} ${column.type}`).join(", ");
      session.query(`CREATE OR REPLACE TABLE ${name} (${layout}) ENGINE = Memory`);
      if (rows.length === 0) return;
      // A cast of bad text to a nullable type gives NULL, so the cast is to the plain type.
      const values = columns.map((column, i) => {
        const type = column.type.replace(/^Nullable\((.*)\)$/, "$1");
        const spare = type.startsWith("Date") ? "'2000-01-01'" : "'0'";
        return `if(c${i} IS NULL, NULL, CAST(assumeNotNull(ifNull(c${i}, ${spare})) AS ${type}))`;
      });
      const texts = columns.map((column, i) => `c${i} Nullable(String)`).join(", ");
      const lines = text(rows.map((row) => JSON.stringify(row)).join("\n"));
      session.query(
        `INSERT INTO ${name} SELECT ${values} FROM format(JSONCompactEachRow, '${texts}', ${lines})`,
      );
    },
  };
}

function polars() {
  const pl = require("nodejs-polars");
  const context = pl.SQLContext();
  const collect = (frames, sql) => {
    const frame = frames.execute(sql);
    // The binding returns an error of SQL in place of throwing it.
    if (frame._ldf instanceof Error) throw frame._ldf;
    return frame.collectSync();
  };
  return {
    run(sql) {
      const frame = collect(context, sql);
      const texts = frame.columns.map((name) => frame.getColumn(name).cast(pl.String).toArray());
      return Array.from({ length: frame.height }, (_, row) => texts.map((column) => column[row]));
    },
    store(name, columns, rows) {
      const texts = columns.map((column, i) => pl.Series(column.name, rows.map((row) => row[i]), pl.String));
      const values = columns.map(({ name, type }) => {
        const value =
          type === "BOOLEAN" ? `lower(${quoted(name)}) IN ('t', 'true', '1')`
          : type === "DATE" ? `STRPTIME(${quoted(name)}, '%Y-%m-%d')`
          : type === "TIMESTAMP" ? `STRPTIME(${quoted(name)}, '%Y-%m-%d %H:%M:%S%.f')`
          : quoted(name);
        return `CAST(${value} AS ${type}) AS ${quoted(name)}`;
      });
      context.register(name, collect(pl.SQLContext({ texts: pl.DataFrame(texts) }), `SELECT ${values} FROM texts`));
    },
  };
}

const engine = { clickhouse, polars }[process.argv[2]]();
process.on("SIGTERM", () => process.exit());
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { sql, name, columns, rows } = JSON.parse(line);
  let reply;
  try {
    reply = { rows: sql ? engine.run(sql) : engine.store(name, columns, rows) };
  } catch (failure) {
    reply = { error: failure.message };
  }
  process.stdout.write(JSON.stringify(reply) + "\n");
});
