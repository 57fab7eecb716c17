import java.sql.*;
import java.util.*;

/**
 * Prints what the Hive JDBC driver gets from a server. The arguments are its URL and password.
 * transcript.txt is what it prints for the Thrift server of Spark 4.1.2.
 */
public class Transcript {
    static final String EVERY_TYPE = """
        SELECT true AS bool, 1Y AS tiny, 2S AS small, 3 AS medium, 4L AS big, 1.1F AS single, 1e300 AS wide,
          -12345678901234567890.50 AS exact, 'caf\\u00e9 \\U0001F600' AS text, X'00ff' AS bytes, DATE'0987-06-05' AS day,
          TIMESTAMP'2020-01-02 03:04:05.678901' AS moment, TIMESTAMP_NTZ'2020-01-02 03:04:05' AS clock,
          array('a', NULL) AS list, map(1, 1.50) AS pairs, named_struct('on', try_cast('2020-01-02' AS DATE)) AS record,
          INTERVAL '1-2' YEAR TO MONTH AS months, INTERVAL '1 2:3:4.5' DAY TO SECOND AS span, NULL AS nothing""";

    public static void main(String[] args) throws SQLException {
        try (Connection connection = DriverManager.getConnection(args[0], "ann", args[1]);
                Statement statement = connection.createStatement()) {
            statement.execute("SET TIME ZONE 'Asia/Tokyo'");
            statement.execute("DROP DATABASE IF EXISTS shop CASCADE");
            statement.execute("CREATE DATABASE shop");
            statement.execute("CREATE TABLE shop.items (id BIGINT COMMENT 'the key', price DECIMAL(6,2), tags ARRAY<STRING>) USING parquet");
            statement.execute("CREATE VIEW shop.item_ids AS SELECT id FROM shop.items");
            statement.execute("CREATE TEMPORARY VIEW every_type AS SELECT v.* FROM range(2) LEFT JOIN (" + EVERY_TYPE + ") v ON id = 0");

            ResultSet values = statement.executeQuery("SELECT * FROM every_type ORDER BY bool DESC");
            ResultSetMetaData columns = values.getMetaData();
            for (int i = 1; i <= columns.getColumnCount(); i++) {
                System.out.printf("%s %s(%d,%d)%n",
                    columns.getColumnName(i), columns.getColumnTypeName(i), columns.getPrecision(i), columns.getScale(i));
            }
            print("values", values);
            print("a command", statement.executeQuery("USE shop"));

            DatabaseMetaData metadata = connection.getMetaData();
            System.out.println(metadata.getDatabaseProductName() + " " + metadata.getDatabaseProductVersion());
            print("catalogs", metadata.getCatalogs());
            print("schemas", metadata.getSchemas());
            print("some schemas", metadata.getSchemas(null, "s_o%"));
            print("table types", metadata.getTableTypes());
            print("tables", metadata.getTables(null, "shop", "items", null));
            print("views", metadata.getTables(null, "shop", "item%", new String[] {"VIEW"}));
            print("temporary views", metadata.getTables(null, null, "every%", null));
            print("columns", metadata.getColumns(null, "shop", "items", null));
            print("columns of every type", metadata.getColumns(null, null, "every_type", "%"));
            print("types", metadata.getTypeInfo());
            ResultSet functions = metadata.getFunctions(null, "default", "array_s%");
            while (functions.next()) {
                System.out.println(functions.getString("FUNCTION_SCHEM") + "." + functions.getString("FUNCTION_NAME"));
            }

            for (String wrong : List.of("SELECT nope FROM items", "SELECT 1 / id FROM range(1)", "SELEC 1", "SELECT * FROM nowhere")) {
                try {
                    statement.execute(wrong);
                } catch (SQLException e) {
                    System.out.println(e.getSQLState() + " " + e.getMessage().replaceAll("(?s).*?(\\[[A-Z_.]+]).*", "$1"));
                }
            }
        }
    }

    static void print(String title, ResultSet rows) throws SQLException {
        ResultSetMetaData columns = rows.getMetaData();
        StringJoiner names = new StringJoiner(" ", "\n" + title + ": ", "");
        for (int i = 1; i <= columns.getColumnCount(); i++) {
            names.add(columns.getColumnName(i));
        }
        System.out.println(names);
        while (rows.next()) {
            StringJoiner line = new StringJoiner("|");
            for (int i = 1; i <= columns.getColumnCount(); i++) {
                line.add(rows.getObject(i) instanceof byte[] bytes ? Arrays.toString(bytes) : rows.getString(i));
            }
            System.out.println(line);
        }
    }
}
