package shop;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Paths;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;

/** Faults FAULT [DETAIL]: a job that goes wrong in one way. The test takes the class Gone away, and the method Changed.gone. */
public final class Faults {
    public static void main(String[] args) throws Exception {
        String fault = args[0], detail = args.length > 1 ? args[1] : "";
        StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
        DataStream<Long> numbers = env.fromSequence(0, Long.MAX_VALUE / 2).map(Faults::pace);
        switch (fault) {
            case "script":
                TableEnvironment tables = TableEnvironment.create(EnvironmentSettings.inStreamingMode());
                for (String statement : new String(Files.readAllBytes(Paths.get(detail))).split(";\n")) {
                    if (!statement.trim().isEmpty()) tables.executeSql(statement.replace("${SECRET}", statement.contains("${") ? String.valueOf(System.getenv("SECRET")) : ""));
                }
                return;
            case "return": return;
            case "class": Gone.use(); break;
            case "method": Changed.gone(); break;
            case "variable": System.getenv(detail).length(); break;
            case "class from variable": Class.forName(System.getenv(detail)); break;
            case "property": if (!"set here".equals(System.getProperty(detail))) throw new IllegalStateException(); break;
            case "file": Files.readAllBytes(Paths.get(detail)); break;
            case "exists": if (!new File(detail).exists()) throw new IllegalArgumentException("no such thing"); break;
            case "closure":
                Thread thread = Thread.currentThread();
                numbers.map(n -> thread.getId());
                break;
            case "same UID": numbers.map(n -> n).uid("twice").map(n -> n).uid("twice"); break;
            case "in open": numbers.map(new Opens("gone", "")); break;
            case "in lambda": numbers.map(n -> { Gone.use(); return n; }); break;
            case "method in map": numbers.map(new CallsChanged()); break;
            case "behind a branch": numbers.map(n -> { if (n < 0) Gone.use(); return n; }); break;
            case "guarded": numbers.map(new Guarded()); break;
            case "opens": numbers.map(new Opens(detail, args.length > 2 ? args[2] : "")).name("opens"); break;
            case "shares": numbers.map(new Shares(detail)); break;
            case "sound": break;
            default: Deeds.perform(fault, detail);
        }
        env.execute();
    }

    private static Long pace(Long n) throws InterruptedException {
        Thread.sleep(5);
        System.setProperty("probe.ready", "true");
        return n;
    }

    private static final class Opens extends RichMapFunction<Long, Long> {
        private final String deed, place;

        Opens(String deed, String place) {
            this.deed = deed;
            this.place = place;
        }

        @Override
        public void open(OpenContext context) throws Exception {
            if (deed.equals("gone")) Gone.use();
            else Deeds.perform(deed, place);
        }

        @Override
        public Long map(Long n) { return n; }
    }

    /** Would reach a server through a connection that main has left open. */
    private static final class Shares extends RichMapFunction<Long, Long> {
        private static java.net.Socket connection;

        Shares(String port) throws Exception {
            connection = new java.net.Socket(java.net.InetAddress.getLoopbackAddress(), Integer.parseInt(port));
        }

        @Override
        public void open(OpenContext context) throws Exception {
            if (connection != null) connection.getOutputStream().write('!');
        }

        @Override
        public Long map(Long n) { return n; }
    }

    private static final class CallsChanged implements MapFunction<Long, Long> {
        @Override
        public Long map(Long n) { return help(n); }

        private Long help(Long n) {
            Changed.gone();
            return n;
        }
    }

    private static final class Guarded implements MapFunction<Long, Long> {
        @Override
        public Long map(Long n) {
            try {
                Gone.use();
            } catch (NoClassDefFoundError otherRelease) {
                return 0L;
            }
            return n;
        }
    }
}

final class Gone {
    static void use() {}
}

final class Changed {
    static void gone() {}
}
