"""Fetches a result with impyla, and prints the count of rows as it goes. The arguments are HOST:PORT, a password and a query."""

import sys

from impala import dbapi


def main() -> None:
    address, password, query = sys.argv[1:]
    host, port = address.split(":")
    with dbapi.connect(host, int(port), user="bench", password=password, auth_mechanism="PLAIN") as connection:
        cursor, count = connection.cursor(), 0
        cursor.execute(query)
        while rows := cursor.fetchmany(100_000):
            count += len(rows)
            print(count, flush=True)


if __name__ == "__main__":
    main()
