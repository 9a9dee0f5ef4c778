"""Types at psql and pgcli on a terminal, and prints what they complete."""

import os
import tempfile

import pexpect

TERMINAL = {"encoding": "utf-8", "timeout": 60, "dimensions": (40, 200)}


def complete(psql, typed, rest):
    psql.send(typed + "\t")
    psql.expect_exact(typed + rest)
    psql.sendcontrol("u")
    print(typed + rest)


def offered(pgcli, typed, word):
    """pgcli reads the catalog in the background, and offers nothing until it has."""
    for _ in range(60):
        pgcli.send(typed)
        found = pgcli.expect_exact([word, pexpect.TIMEOUT], timeout=1) == 0
        pgcli.sendcontrol("u")
        if found:
            print(typed, "offers", word)
            return
    raise AssertionError(f"pgcli does not offer {word}")


with tempfile.TemporaryDirectory() as home:
    os.environ.update(
        HOME=home, XDG_CONFIG_HOME=home, TERM="xterm", PROMPT_TOOLKIT_NO_CPR="1"
    )

    psql = pexpect.spawn("psql -X -w", **TERMINAL)
    psql.expect_exact("accio=")
    complete(psql, "SELECT * FROM shop.cu", "stomer")
    complete(psql, 'SELECT * FROM "shop.sales".r', "egion")
    complete(psql, "SELECT * FROM shop.orders WHERE cu", "stomer_id")
    complete(psql, "SET max_st", "aleness")
    psql.close()

    pgcli = pexpect.spawn("pgcli -w --less-chatty", **TERMINAL)
    pgcli.expect_exact("accio>")
    offered(pgcli, "SELECT * FROM shop.ki", "kinds")
    offered(
        pgcli, "SELECT * FROM shop.orders o JOIN shop.customer c ON ", "customer_id"
    )
    pgcli.send("\\d shop.orders\r")
    pgcli.expect_exact("orders_customer_id_fkey")
    print("pgcli describes orders")
    pgcli.close(force=True)
