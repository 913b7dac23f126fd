import java.nio.file.Files;
import java.nio.file.Paths;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * Orders UID [CHANGE]. UID is that of the keyed operator, or a file that holds it.
 * CHANGE is "text" to keep another type, "wide" for a parallelism of 200, "throw", "token" to need that variable,
 * or "spy" to look for the caller's.
 */
public class Orders {
    public static void main(String[] args) throws Exception {
        String uid = args[0].startsWith("/") ? Files.readString(Paths.get(args[0])) : args[0], change = args.length > 1 ? args[1] : "";
        if (change.equals("spy") && System.getenv("AWS_SECRET_ACCESS_KEY") != null) {
            throw new SecurityException("the caller's variable was seen");
        }
        if (change.equals("throw") || (change.equals("token") && System.getenv("TOKEN") == null)) {
            throw new IllegalStateException("password=hunter2");
        }
        StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
        if (change.equals("wide")) {
            env.setParallelism(200);
        }
        DataStream<Long> numbers = env.fromSequence(0, Long.MAX_VALUE / 2).uid("source").map(Orders::slowly).uid("pace");
        if (change.equals("text")) {
            numbers.map(n -> "" + n).uid("text").keyBy(n -> 1L).reduce((a, b) -> b).uid(uid);
        } else {
            numbers.keyBy(n -> n % 16).reduce(Long::sum).uid(uid);
        }
        env.execute();
    }

    private static Long slowly(Long n) throws InterruptedException {
        Thread.sleep(5);
        System.setProperty("probe.ready", "true");
        return n;
    }
}
