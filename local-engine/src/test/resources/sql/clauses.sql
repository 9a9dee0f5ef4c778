-- Names and select lists
SELECT * FROM a.people;
SELECT p.*, t.* FROM a.people p JOIN b.teams t ON t.id = p.team;
SELECT 1, 'a', NULL, true, 1.50, 1e3, -2147483648, 9223372036854775808;
SELECT date, value, year, key, "Mixed Case", "select" FROM a.words WHERE year > 2000 ORDER BY date;
SELECT a.people.id, PEOPLE.NAME FROM A.People;
SELECT id::text, 1::bigint, upper(name), CASE WHEN active THEN 1 END, coalesce(team, 0), (SELECT 1 AS one), EXISTS (SELECT 1), date '2020-01-01' FROM a.people;
SELECT id AS "Id", id AS id, id total FROM a.people;
SELECT x, y FROM a.teams AS t (x, y);
TABLE a.teams;
VALUES (1, 'a'), (2.5, NULL) ORDER BY 1;
SELECT * FROM (VALUES (1, 'one'), (1 + 1, 'two')) v (n, word) JOIN b.people p ON p.id = v.n;
SELECT id FROM a.people, b.teams /* fails with 42702 */;
SELECT nope FROM a.people /* fails with 42703 */;
SELECT count(*) FROM a.people, b.teams;
SELECT count(*) FROM (SELECT count(*) FROM a.people) x;
SELECT 1 FROM a.nothing HAVING true;
SELECT 1 FROM (SELECT max(id) FROM a.people) x, b.teams;

-- Joins
SELECT p.id, t.id FROM a.people p LEFT JOIN b.teams t ON t.id = p.team AND t.budget > 5;
SELECT p.id, t.id FROM a.people p RIGHT JOIN b.teams t ON t.id = p.team AND p.active;
SELECT p.id, t.id FROM a.people p FULL JOIN b.teams t ON t.id = p.team AND p.id > 1;
SELECT p.id, t.id FROM a.people p LEFT JOIN b.teams t ON t.id = p.team WHERE t.id IS NULL;
SELECT p.id, t.id FROM a.people p LEFT JOIN b.teams t ON t.id = p.team WHERE t.title <> 'Red';
SELECT p.id, t.id FROM a.people p LEFT JOIN b.teams t ON p.id > 3;
SELECT p.id, t.id FROM a.people p LEFT JOIN b.teams t ON t.id < p.team OR p.id = 4;
SELECT * FROM a.people JOIN b.nothing USING (id);
SELECT * FROM a.teams FULL JOIN (SELECT team AS id, name FROM b.people) x USING (id);
SELECT * FROM a.teams RIGHT JOIN (SELECT team AS id, name FROM b.people) x USING (id);
SELECT * FROM a.teams NATURAL JOIN (SELECT team AS id, name FROM b.people) x;
SELECT p.id, t.id, u.id FROM a.people p LEFT JOIN (b.teams t JOIN a.teams u ON u.id = t.parent) ON t.id = p.team;
SELECT p.id, t.id, u.id FROM a.people p LEFT JOIN b.teams t ON t.id = p.team LEFT JOIN a.teams u ON u.id = t.parent;
SELECT p.id, s.item, t.title FROM a.people p LEFT JOIN a.sales s ON s.person = p.id JOIN b.teams t ON t.id = p.team WHERE coalesce(s.qty, 1) > 0;
SELECT p.id, x.mark FROM a.people p LEFT JOIN (SELECT id, 'hit' AS mark FROM b.teams) x ON x.id = p.team;
SELECT p.id, q.id FROM a.people p JOIN b.people q ON q.team IS NOT DISTINCT FROM p.team;
SELECT p.id, q.id FROM a.people p JOIN b.people q ON q.code = p.code AND q.born = p.born;
SELECT p.id, q.id FROM a.people p JOIN b.people q ON q.name = p.name AND q.seen = p.seen AND q.pay = p.pay WHERE p.id < 3;
SELECT t.id, u.id FROM a.teams t JOIN b.teams u ON u.budget = t.budget;
SELECT p.id, t.id FROM a.people p, b.teams t WHERE (p.team = t.id AND p.id = 1 AND t.title = 'Red') OR (p.team = t.id AND p.id = 3 AND t.title = 'blue');
SELECT p.id, s.qty FROM a.people p JOIN b.sales s ON s.person = p.id WHERE p.id IN (1, 5) AND s.qty <> 0 AND 6 / s.qty > 1;
SELECT p.id, q.id, s.item FROM a.people p, a.people q, b.sales s WHERE p.id = s.person AND q.id = s.person AND p.team = s.person * 10;
SELECT p.id, x.* FROM a.people p, LATERAL (SELECT item FROM b.sales s WHERE s.person = p.id ORDER BY item LIMIT 1) x;
SELECT p.id, x.* FROM a.people p LEFT JOIN LATERAL (SELECT item, p.name FROM b.sales s WHERE s.person = p.id) x ON x.item <> 'nut';
SELECT p.id, x.n FROM a.people p CROSS JOIN LATERAL (SELECT count(*) AS n FROM b.sales s WHERE s.person = p.id) x;
SELECT p.id, tag FROM a.people p, unnest(p.tags) AS tag;
SELECT p.id, tag FROM a.people p LEFT JOIN unnest(p.tags) AS tag ON true;
SELECT g, t.title FROM generate_series(10, 30, 10) g JOIN b.teams t ON t.id = g;
SELECT id, unnest(tags) FROM a.people;
SELECT generate_series(1, 3);
SELECT p.id, t.id FROM a.people p JOIN b.teams t ON t.id = (SELECT max(u.id) FROM a.teams u WHERE u.id <= p.team);
SELECT p.id, t.id FROM a.people p LEFT JOIN b.teams t ON t.id = p.team AND EXISTS (SELECT 1 FROM a.teams u WHERE u.parent = t.id);

-- Grouping
SELECT team, count(*), count(pay), sum(pay), avg(pay), min(name), max(born) FROM a.people GROUP BY team;
SELECT t.title, count(*), sum(s.qty), avg(s.price), min(s.item) FROM a.sales s JOIN b.people p ON p.id = s.person JOIN b.teams t ON t.id = p.team GROUP BY 1;
SELECT p.name, count(*), count(s.qty), sum(s.price), avg(s.qty) FROM a.people p LEFT JOIN b.sales s ON s.person = p.id GROUP BY p.name;
SELECT count(*), sum(s.qty) FROM a.people p JOIN b.sales s ON s.person = p.id WHERE p.id > 100;
SELECT p.id, p.name, p.doc, count(*) FROM a.people p JOIN b.sales s ON s.person = p.id GROUP BY p.id;
SELECT team + 1 AS next, (team + 1) * 2 FROM a.people GROUP BY team + 1;
SELECT upper(item) AS item_name, count(*) FROM a.sales GROUP BY item_name HAVING count(*) > 1;
SELECT 'all' AS what, count(*) FROM a.nothing GROUP BY 1;
SELECT name FROM a.people GROUP BY team /* fails with 42803 */;
SELECT count(DISTINCT item), count(*) FILTER (WHERE qty > 2), sum(DISTINCT qty), string_agg(item, ',' ORDER BY item DESC) FROM a.sales;
SELECT string_agg(DISTINCT item, '/'), array_agg(qty ORDER BY qty) FROM a.sales;
SELECT string_agg(name, ',') FROM (SELECT name FROM a.people ORDER BY id DESC) x;
SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY score), percentile_disc(0.5) WITHIN GROUP (ORDER BY name) FROM a.people;
SELECT budget, count(*) FROM a.teams GROUP BY budget;
SELECT sum(budget), avg(budget), max(budget) FROM a.teams t JOIN b.people p ON p.team = t.id;
SELECT sum(CASE WHEN qty > 2 THEN price * qty ELSE 0 END) FROM a.sales s JOIN b.people p ON p.id = s.person;
SELECT item, person, sum(qty), grouping(item, person) FROM a.sales GROUP BY ROLLUP (item, person);
SELECT s.item, p.team, count(*) FROM a.sales s JOIN b.people p ON p.id = s.person GROUP BY CUBE (s.item, p.team) HAVING s.item IS NULL;
SELECT item, count(*) FROM a.sales GROUP BY GROUPING SETS ((item), (), (item));
SELECT budget, count(*) FROM a.teams GROUP BY ROLLUP (budget);
SELECT min(mood), max(mood), min(code) FROM a.people;
SELECT DISTINCT team, active FROM a.people;
SELECT DISTINCT ON (team) team, name FROM a.people ORDER BY team, name DESC;
SELECT DISTINCT ON (p.team) p.team, s.item FROM a.people p JOIN b.sales s ON s.person = p.id ORDER BY p.team, s.day DESC, s.item;
SELECT DISTINCT team FROM a.people ORDER BY id /* fails with 42P10 */;

-- Windows
SELECT id, row_number() OVER (ORDER BY name), rank() OVER (PARTITION BY team ORDER BY pay DESC), sum(pay) OVER () FROM a.people;
SELECT p.id, sum(t.id) OVER w, lag(p.name, 1, 'none') OVER w FROM a.people p JOIN b.teams t ON t.id = p.team WINDOW w AS (ORDER BY p.id);
SELECT id, avg(pay) OVER (ORDER BY id ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING), count(*) OVER (ORDER BY team RANGE 10 PRECEDING) FROM a.people;
SELECT day, count(*) OVER (ORDER BY day RANGE BETWEEN INTERVAL '1 month' PRECEDING AND CURRENT ROW) FROM a.sales;
SELECT id, count(*) OVER (ORDER BY team GROUPS BETWEEN 1 PRECEDING AND CURRENT ROW EXCLUDE TIES), count(*) FILTER (WHERE active) OVER (PARTITION BY team) FROM a.people;
SELECT team, sum(count(*)) OVER (ORDER BY team) FROM a.people GROUP BY team;
SELECT * FROM (SELECT id, row_number() OVER (ORDER BY id DESC) AS n FROM a.people) x WHERE id < 3;
SELECT id FROM a.people WHERE row_number() OVER () = 1 /* fails with 42P20 */;

-- Order and limits
SELECT name FROM a.people ORDER BY name;
SELECT name FROM a.people ORDER BY pay DESC NULLS LAST, id LIMIT 3 OFFSET 1;
SELECT id AS name, name AS id FROM a.people ORDER BY id;
SELECT id FROM a.people ORDER BY mood, code DESC, -id;
SELECT id FROM a.teams ORDER BY budget, id;
SELECT id, pay / 3 FROM a.people ORDER BY 2, 1 FETCH FIRST 2 ROWS ONLY;
SELECT pay FROM a.people ORDER BY pay FETCH FIRST 3 ROWS WITH TIES;
SELECT id FROM a.people ORDER BY id LIMIT ALL OFFSET 4;
SELECT id FROM a.people LIMIT 0;
SELECT id FROM (SELECT * FROM a.people ORDER BY name DESC) x WHERE id > 1 LIMIT 2 /* ordered */;
SELECT p.id, t.title FROM a.people p LEFT JOIN b.teams t ON t.id = p.team ORDER BY p.name LIMIT 3;
SELECT x.id FROM (SELECT id, team FROM a.people ORDER BY id LIMIT 2) x JOIN b.teams t ON t.id = x.team WHERE t.id = 20;
SELECT 6 / qty FROM (SELECT qty FROM a.sales ORDER BY qty DESC NULLS LAST LIMIT 2) x;

-- Set operations
SELECT team FROM a.people UNION SELECT id FROM b.teams ORDER BY 1;
SELECT id, name FROM a.people UNION ALL SELECT person, item FROM b.sales UNION ALL SELECT NULL, NULL;
SELECT team FROM a.people INTERSECT SELECT parent FROM b.teams;
SELECT person FROM a.sales INTERSECT ALL SELECT person FROM b.sales WHERE qty > 0;
SELECT team FROM a.people EXCEPT SELECT id FROM b.teams;
SELECT item FROM a.sales EXCEPT ALL SELECT 'nut' EXCEPT ALL SELECT NULL;
SELECT 1 UNION SELECT 2 INTERSECT SELECT 3;
SELECT born FROM a.people UNION SELECT '2020-01-01';
SELECT budget FROM a.teams INTERSECT SELECT 2.500;
(SELECT id FROM a.people ORDER BY id LIMIT 2) UNION ALL (SELECT id FROM b.teams ORDER BY id DESC LIMIT 1) ORDER BY id DESC LIMIT 2;
SELECT * FROM (SELECT id FROM a.people UNION ALL SELECT id FROM b.teams) x JOIN a.sales s ON s.person = x.id WHERE x.id < 5;
SELECT id FROM a.people UNION SELECT name FROM b.people /* fails with 42804 */;

-- WITH
WITH x AS (SELECT team, sum(pay) AS total FROM a.people GROUP BY team) SELECT * FROM x WHERE total = (SELECT max(total) FROM x);
WITH x (n) AS (SELECT id FROM a.teams), y AS (SELECT n FROM x JOIN b.people ON team = n) SELECT * FROM y, x WHERE x.n = y.n;
WITH r AS (SELECT random() AS v) SELECT x.v = y.v FROM r x, r y;
WITH unused AS (SELECT 1 / 0) SELECT id FROM a.teams;
WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 5) SELECT sum(i) FROM n;
WITH RECURSIVE tree AS (
  SELECT id, title::text AS path, 0 AS depth FROM a.teams WHERE parent IS NULL
  UNION
  SELECT t.id, tree.path || '/' || t.title, depth + 1 FROM b.teams t JOIN tree ON t.parent = tree.id)
SELECT * FROM tree;

-- An inner order gives way to an outer one
SELECT * FROM (SELECT p.id, t.title FROM a.people p JOIN b.teams t ON t.id = p.team ORDER BY p.id LIMIT 3) x ORDER BY id DESC;
SELECT t.id, p.id, u.id FROM a.teams t LEFT JOIN a.people p ON p.team = t.id JOIN b.teams u ON u.id = p.team + 1;
SELECT t.id, p.id FROM a.teams t FULL JOIN b.people p ON p.team = t.id WHERE EXISTS (SELECT 1 FROM b.sales s WHERE s.person = p.id);
SELECT t.id, p.id FROM a.teams t LEFT JOIN b.people p ON p.team = t.id WHERE NOT EXISTS (SELECT 1 FROM b.sales s WHERE s.person = p.id);
SELECT t.id, p.id, u.id FROM a.teams t LEFT JOIN b.people p ON p.team = t.id LEFT JOIN b.teams u ON u.id = p.team;
SELECT u.id, x.id FROM b.teams u LEFT JOIN (SELECT t.id, p.team FROM a.teams t LEFT JOIN b.people p ON p.team = t.id) x ON x.team = u.id;
SELECT x.n, u.id FROM (SELECT p.team, count(*) OVER () AS n FROM a.teams t FULL JOIN b.people p ON p.team = t.id) x JOIN b.teams u ON u.id = x.team;
WITH x AS (SELECT team, sum(pay) AS total, min(p.id) FROM a.people p JOIN b.teams t ON t.id = team GROUP BY 1) SELECT l.total, r.total FROM x l, x r WHERE l.team = 1 AND r.team IN (2, 3);
WITH x AS (SELECT id, rank() OVER (ORDER BY id) AS place FROM a.people), y AS (SELECT * FROM x WHERE id > 2) SELECT l.place, r.place, x.place FROM y l LEFT JOIN y r ON r.id = 4, x WHERE l.id = 3 AND x.id < 3;
WITH x AS (SELECT team FROM a.people UNION ALL SELECT id FROM b.teams) SELECT count(*) FROM x WHERE team IS NULL UNION ALL SELECT count(*) FROM x WHERE team = 1;
