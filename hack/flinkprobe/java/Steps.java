import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.runtime.checkpoint.MasterTriggerRestoreHook;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.checkpoint.WithMasterCheckpointHook;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.util.Collector;

/**
 * A job made of its arguments. Each is a step, "KIND NAME OPTION...", that follows the one before.
 *
 * <p>Kinds: source (endless), bounded (a source that ends at once), pace (stateless and slow), map (stateless), count (keyed state),
 * buffer (operator state), hook (master state), shuffle (an exchange, no operator), and union (with the stream before the last source).
 * Options: uid=UID (by default the name; "none" sets none), hash=ID, p=N and max=N.
 *
 * <p>Other arguments: "max N" sets the job's max parallelism, "set KEY VALUE" an option, "sql QUERY" runs a query
 * over the table t (k, v), "fail MESSAGE" throws, and "return" ends without a job.
 */
public final class Steps {
    static final int KEYS = 16;

    /** The pieces of state that this JVM's job holds, and those that it found, named after the step that wrote them. */
    static final Set<String> WRITTEN = ConcurrentHashMap.newKeySet(), FOUND = ConcurrentHashMap.newKeySet();

    public static void main(String[] steps) throws Exception {
        Configuration inCode = new Configuration();
        for (String step : steps) {
            if (step.startsWith("set ")) {
                inCode.setString(step.split(" ")[1], step.split(" ")[2]);
            }
        }
        StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment(inCode).setBufferTimeout(0);
        DataStream<Long> stream = null, earlier = null;
        for (String step : steps) {
            String[] words = step.split(" ");
            switch (words[0]) {
                case "max" -> env.setMaxParallelism(Integer.parseInt(words[1]));
                case "set" -> {}
                case "fail" -> throw new IllegalStateException(step);
                case "return" -> {
                    return;
                }
                case "sql" -> {
                    query(env, step.substring("sql ".length()));
                    return;
                }
                case "source", "bounded" -> {
                    earlier = stream;
                    stream = configure(env.fromSequence(0, words[0].equals("source") ? Long.MAX_VALUE / 2 : KEYS), words);
                }
                case "union" -> stream = stream.union(earlier);
                case "shuffle" -> stream = stream.rebalance();
                case "pace" -> stream = configure(stream.map(Steps::slowly), words);
                case "map" -> stream = configure(stream.map(n -> n), words);
                case "count" -> stream = configure(stream.keyBy(n -> n % KEYS).process(new Count(words[1])), words);
                case "buffer" -> stream = configure(stream.map(new Buffer(words[1])), words);
                case "hook" -> stream = configure(stream.map(new Hook(words[1])), words);
                default -> throw new IllegalArgumentException("unknown step " + step);
            }
        }
        env.execute();
    }

    private static DataStream<Long> configure(SingleOutputStreamOperator<Long> operator, String[] words) {
        Map<String, String> options = new HashMap<>(Map.of("uid", words[1]));
        for (int i = 2; i < words.length; i++) {
            options.put(words[i].split("=")[0], words[i].split("=")[1]);
        }
        options.remove("uid", "none");
        options.forEach((option, value) -> {
            switch (option) {
                case "uid" -> operator.uid(value);
                case "hash" -> operator.setUidHash(value);
                case "p" -> operator.setParallelism(Integer.parseInt(value));
                case "max" -> operator.setMaxParallelism(Integer.parseInt(value));
                default -> throw new IllegalArgumentException("unknown option " + option);
            }
        });
        return operator.name(words[1]);
    }

    private static void query(StreamExecutionEnvironment env, String query) {
        StreamTableEnvironment tables = StreamTableEnvironment.create(env);
        tables.executeSql("CREATE TABLE t (k INT, v BIGINT) WITH ('connector' = 'datagen', 'rows-per-second' = '200',"
                + " 'fields.k.min' = '0', 'fields.k.max' = '15', 'fields.v.min' = '0', 'fields.v.max' = '99')");
        tables.executeSql("CREATE TABLE sink (k INT, v BIGINT) WITH ('connector' = 'blackhole')");
        tables.executeSql("INSERT INTO sink " + query);
    }

    private static Long slowly(Long n) throws InterruptedException {
        Thread.sleep(2);
        return n;
    }

    private static final class Count extends KeyedProcessFunction<Long, Long, Long> {
        private final String name;

        Count(String name) {
            this.name = name;
        }

        @Override
        public void processElement(Long n, Context context, Collector<Long> out) throws Exception {
            String piece = name + "/" + context.getCurrentKey();
            if (!WRITTEN.contains(piece)) {
                ValueState<String> state = getRuntimeContext().getState(new ValueStateDescriptor<>("piece", String.class));
                if (state.value() != null) {
                    FOUND.add(state.value());
                }
                state.update(piece);
                WRITTEN.add(piece);
            }
            out.collect(n);
        }
    }

    private static final class Buffer implements MapFunction<Long, Long>, CheckpointedFunction {
        private final String name;

        Buffer(String name) {
            this.name = name;
        }

        @Override
        public void initializeState(FunctionInitializationContext context) throws Exception {
            ListState<String> state = context.getOperatorStateStore().getListState(new ListStateDescriptor<>("piece", String.class));
            state.get().forEach(FOUND::add);
            state.update(List.of(name));
            WRITTEN.add(name);
        }

        @Override
        public void snapshotState(FunctionSnapshotContext context) {}

        @Override
        public Long map(Long n) {
            return n;
        }
    }

    private static final class Hook
            implements MapFunction<Long, Long>, WithMasterCheckpointHook<String>, MasterTriggerRestoreHook<String>, SimpleVersionedSerializer<String> {
        private final String name;

        Hook(String name) {
            this.name = name;
        }

        public Long map(Long n) { return n; }
        public MasterTriggerRestoreHook<String> createMasterTriggerRestoreHook() {
            WRITTEN.add(name);
            return this;
        }
        public String getIdentifier() { return name; }
        public CompletableFuture<String> triggerCheckpoint(long id, long time, Executor executor) { return CompletableFuture.completedFuture(name); }
        public void restoreCheckpoint(long id, String state) {
            if (state != null) {
                FOUND.add(state);
            }
        }
        public SimpleVersionedSerializer<String> createCheckpointDataSerializer() { return this; }
        public int getVersion() { return 1; }
        public byte[] serialize(String state) { return state.getBytes(); }
        public String deserialize(int version, byte[] state) { return new String(state); }
    }
}
