-- An aggregate belongs to the nearest query whose columns it reads
SELECT (SELECT max(p.id)) FROM a.people p;
SELECT team, (SELECT t.title FROM b.teams t WHERE t.id = min(p.id) * 10) FROM a.people p GROUP BY team;
SELECT team FROM a.people p GROUP BY team HAVING EXISTS (SELECT FROM b.sales s WHERE s.qty = sum(p.id));
SELECT (SELECT count(*) + max(p.id) + min(t.id + max(p.team)) FROM b.teams t), min(id) FROM a.people p;
SELECT (SELECT (SELECT sum(p.id) + t.id) FROM b.teams t WHERE t.id = 10) FROM a.people p;
SELECT (SELECT max((SELECT t.id FROM b.teams t WHERE t.id = p.team))) FROM a.people p;
SELECT (SELECT string_agg('x', ',' ORDER BY p.id)) FROM a.people p;
SELECT team, (SELECT grouping(team)) FROM a.people GROUP BY ROLLUP (team);
SELECT id, (SELECT count(p.id) FILTER (WHERE t.id > 10) FROM b.teams t) FROM a.people p;
SELECT id, (SELECT max(p.id)) FROM a.people p /* fails with 42803 */;
SELECT id FROM a.people p WHERE id = (SELECT max(p.id)) /* fails with 42803 */;
SELECT max((SELECT sum(p.id))) FROM a.people p /* fails with 42803 */;
SELECT 1 FROM a.people p, LATERAL (SELECT max(p.id)) m /* fails with 42803 */;

-- DISTINCT ON comes before a function that gives rows, if there is an ORDER BY that does not need it
SELECT * FROM (SELECT DISTINCT ON (team) team, unnest(tags) FROM a.people ORDER BY team, id DESC) t;
SELECT DISTINCT ON (1) id / 3 AS third, generate_series(1, 2) * 0 FROM a.people ORDER BY third DESC;
SELECT DISTINCT ON (team) team, generate_series(1, id) AS n FROM a.people ORDER BY team, n DESC;
SELECT count(*) FROM (SELECT DISTINCT ON (team) team, generate_series(1, 3) FROM a.people) t;

-- One value under two names is two grouping keys
SELECT team AS x, team AS y, count(*) FROM a.people GROUP BY GROUPING SETS (x, y);
SELECT id % 2, id % 2, sum(id) FROM a.people GROUP BY ROLLUP (2, 1);
SELECT team AS x, team AS y, team + 1, grouping(team) FROM a.people GROUP BY ROLLUP (team, y);
SELECT * FROM (SELECT team AS x, team AS y FROM a.people GROUP BY x, ROLLUP (y)) t WHERE y IS NULL;

-- DISTINCT with ORDER BY, of an argument that is converted
SELECT string_agg(DISTINCT title, ','), string_agg(DISTINCT title, ',' ORDER BY title DESC) FROM a.teams;
SELECT string_agg(DISTINCT code, ',' ORDER BY code), array_agg(DISTINCT code ORDER BY code DESC) FROM a.people;
SELECT string_agg(DISTINCT name, ',' ORDER BY id) FROM a.people /* fails with 42P10 */;

-- Spreads of floats that lie close together, far from zero
SELECT var_pop(x::float8), var_samp(x::float8) FROM (VALUES (100000003), (100000004), (100000006), (100000007)) v (x);
SELECT team, var_pop(x), stddev_pop(x), variance(DISTINCT x) FROM (SELECT team, -7e12::float8 - id AS x FROM a.people) p GROUP BY team;
SELECT id, stddev(7e12::float8 + id) OVER (ORDER BY id ROWS 2 PRECEDING) FROM a.people;
SELECT p.team, s.item, grouping(s.item, p.team), count(*), avg(s.price), max(s.day) FROM a.people p JOIN b.sales s ON s.person = p.id GROUP BY CUBE (1, 2);
SELECT p.team, count(*), count(s.qty), sum(s.qty) FROM a.people p LEFT JOIN b.sales s ON s.person = p.id GROUP BY ROLLUP (1);
SELECT p.team, count(*), sum(s.qty) FROM a.people p JOIN b.sales s ON s.person = p.id AND s.qty < -99 GROUP BY ROLLUP (1);
SELECT k, grouping(k), count(*), min(v) FROM (SELECT team, id FROM a.people UNION ALL SELECT qty, person FROM b.sales) u (k, v) GROUP BY ROLLUP (k);
SELECT sum(CASE WHEN p.team = 1 THEN s.price END), avg(CASE WHEN p.team > 1 THEN s.qty END), count(CASE WHEN p.team = 99 THEN 1 END), count(*) FILTER (WHERE p.team IS NULL), sum(s.price) FROM a.people p JOIN b.sales s ON s.person = p.id;
SELECT count(*) FILTER (WHERE p.team = 1), count(CASE WHEN p.team = 2 THEN s.qty END), max(CASE WHEN p.team > 1 THEN s.day END) FROM a.people p LEFT JOIN b.sales s ON s.person = p.id;
