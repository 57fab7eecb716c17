import java.sql.*;
import java.util.concurrent.*;

/** Stops an endless query by a cancel and by a time-out, and then runs another. The arguments are a URL and a password. */
public class Cancel {
    static final String ENDLESS = "SELECT sum(hash(id)) FROM range(1000000000000000)";

    public static void main(String[] args) throws Exception {
        try (Connection connection = DriverManager.getConnection(args[0], "ann", args[1]);
                Statement statement = connection.createStatement()) {
            ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor();
            clock.schedule(() -> { statement.cancel(); return null; }, 1, TimeUnit.SECONDS);
            clock.shutdown();
            runEndless(statement);

            statement.setQueryTimeout(1);
            runEndless(statement);

            statement.setQueryTimeout(0);
            ResultSet rows = statement.executeQuery("SELECT 'still here'");
            rows.next();
            System.out.println(rows.getString(1));
        }
    }

    static void runEndless(Statement statement) {
        try {
            statement.execute(ENDLESS);
        } catch (SQLException e) {
            System.out.println(e.getClass().getSimpleName() + ": " + e.getMessage());
        }
    }
}
