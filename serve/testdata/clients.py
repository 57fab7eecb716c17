"""Prints what PyHive and then impyla get from a server. The arguments are its HOST:PORT and password."""

import re
import sys

from impala import dbapi
from impala.error import Error as ImpylaError
from pyhive import hive
from pyhive.exc import Error as PyHiveError


def main() -> None:
    (host, port), password = sys.argv[1].split(":"), sys.argv[2]
    for connection in (
        hive.connect(host, int(port), username="ann", password=password, auth="CUSTOM"),
        dbapi.connect(host, int(port), user="ann", password=password, auth_mechanism="PLAIN"),
    ):
        cursor = connection.cursor()
        cursor.execute("SELECT 1, 1.5D, 2.50, 'é', X'00ff', TIMESTAMP'2020-01-02 03:04:05', NULL")
        print(*cursor.fetchall())
        try:
            cursor.execute("SELECT 1 / 0")
        except (PyHiveError, ImpylaError) as error:
            print(*re.findall(r"\[[A-Z_]+]", str(error)))
        cursor.execute("SELECT id FROM range(1000000)")
        rows = cursor.fetchall()
        print(len(rows), sum(row[0] for row in rows))
        connection.close()


if __name__ == "__main__":
    main()
