package shop;

import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.serialization.SimpleStringEncoder;
import org.apache.flink.api.common.state.*;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.connector.file.sink.FileSink;
import org.apache.flink.core.fs.Path;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.datastream.*;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.streaming.api.functions.async.AsyncFunction;
import org.apache.flink.streaming.api.functions.co.BroadcastProcessFunction;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.util.Collector;

/**
 * A job with one branch for each argument, all fed by one source. An argument is "UID KIND OPTION=VALUE...", "source OPTION=VALUE..." or "sql QUERY".
 *
 * <p>Kinds: value, list and map (keyed), buffer (an operator list), rules (broadcast), window, async, stateless, sink (see Recorded) and files.
 */
@SuppressWarnings({"unchecked", "rawtypes"})
public final class Shop {
    public static void main(String[] branches) throws Exception {
        StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
        HashMap<String, String> ofSource = options(branches[0].startsWith("source ") ? branches[0] : "");
        DataStream<Long> keys = env.fromSource(Recorded.source(ofSource), WatermarkStrategy.<Long>noWatermarks().withTimestampAssigner((key, time) -> 1L), "keys", Types.LONG)
                .uid("source").setParallelism(1);
        keys.map(key -> key).uid("tap");
        for (String branch : branches) {
            String uid = branch.split(" ")[0];
            if (uid.equals("sql")) {
                query(env, keys, branch.substring("sql ".length()));
            } else if (!uid.equals("source")) {
                add(keys.rebalance(), uid, branch.split(" ")[1], options(branch));
            }
        }
        env.execute();
    }

    private static HashMap<String, String> options(String branch) {
        HashMap<String, String> options = new HashMap<>();
        for (String word : branch.split(" ")) {
            if (word.contains("=")) options.put(word.split("=")[0], word.split("=")[1]);
        }
        return options;
    }

    private static void add(DataStream<Long> keys, String uid, String kind, HashMap<String, String> o) throws Exception {
        String type = o.getOrDefault("type", "long"), name = o.getOrDefault("name", "kept");
        KeyedStream keyed = o.containsKey("textKey") ? keys.keyBy(key -> "k" + key) : keys.keyBy(key -> key);
        SingleOutputStreamOperator<?> made;
        switch (kind) {
            case "sink": keys.sinkTo(Recorded.sink(o)).uid(uid).name(uid); return;
            case "files": keys.sinkTo(FileSink.forRowFormat(new Path(o.get("dir")), new SimpleStringEncoder<Long>()).build()).uid(uid).name(uid); return;
            case "stateless": made = keyed.map(key -> key, Types.LONG); break;
            case "buffer": made = keys.map(new Buffer(name, type, o.containsKey("union"))); break;
            case "rules":
                MapStateDescriptor rules = new MapStateDescriptor(name, Types.LONG, typeOf(type));
                made = keys.connect(keys.broadcast(rules)).process(new Rules(rules, type));
                break;
            case "window":
                KeyedStream<Object, Integer> values = keys.map(key -> sample(type), typeOf(type)).uid(uid + "-in").keyBy(value -> 1, Types.INT);
                if (o.containsKey("async")) KeyedStream.class.getMethod("enableAsyncState").invoke(values);
                made = values.window(TumblingEventTimeWindows.of(Duration.ofHours(1))).reduce((a, b) -> a);
                break;
            case "async":
                made = AsyncDataStream.unorderedWait(keys.map(key -> sample(type), typeOf(type)).uid(uid + "-in"), new Unanswered<>(), 1, java.util.concurrent.TimeUnit.HOURS, 1000);
                break;
            default: made = keyed.process(new Keeps(kind, name, type, o));
        }
        made.uid(uid).name(uid);
        if (o.containsKey("hash")) made.setUidHash(o.get("hash"));
    }

    private static void query(StreamExecutionEnvironment env, DataStream<Long> keys, String query) {
        StreamTableEnvironment tables = StreamTableEnvironment.create(env);
        tables.createTemporaryView("t", keys.map(key -> Row.of(key, 10L, 3), Types.ROW_NAMED(new String[] {"k", "amount", "items"}, Types.LONG, Types.LONG, Types.INT)).uid("rows"));
        tables.toChangelogStream(tables.sqlQuery(query)).map(row -> 0).uid("results");
    }

    static TypeInformation<Object> typeOf(String type) throws Exception {
        return (TypeInformation) TypeInformation.of(sample(type).getClass());
    }

    static Object sample(String type) throws Exception {
        if (type.equals("long")) return 7L;
        if (type.equals("text")) return "hunter2";
        if (type.equals("bytes")) {
            byte[] bytes = new byte[200];
            java.util.concurrent.ThreadLocalRandom.current().nextBytes(bytes);
            return bytes;
        }
        Class<?> model = Class.forName("shop.Model$" + type);
        return model.isEnum() ? model.getEnumConstants()[0] : model.getConstructor().newInstance();
    }

    /** Options: ttl, timer, also=NAME (one more state), declare=field|record (when, if not in open), and first=DEED (see Deeds). */
    private static final class Keeps extends KeyedProcessFunction<Object, Long, Long> {
        private final String kind, name, type;
        private final HashMap<String, String> o;
        private final StateDescriptor inField;
        private transient State kept; // named like its state, as in most jobs

        Keeps(String kind, String name, String type, HashMap<String, String> o) throws Exception {
            this.kind = kind;
            this.name = name;
            this.type = type;
            this.o = o;
            inField = "field".equals(o.get("declare")) ? describe() : null;
        }

        private StateDescriptor describe() throws Exception {
            StateDescriptor descriptor = kind.equals("list") ? new ListStateDescriptor(name, typeOf(type))
                    : kind.equals("map") ? new MapStateDescriptor(name, Types.LONG, typeOf(type)) : new ValueStateDescriptor(name, typeOf(type));
            if (o.containsKey("ttl")) descriptor.enableTimeToLive(StateTtlConfig.newBuilder(Duration.ofDays(1)).build());
            return descriptor;
        }

        private State declare(StateDescriptor d) {
            return d instanceof ListStateDescriptor ? getRuntimeContext().getListState((ListStateDescriptor) d)
                    : d instanceof MapStateDescriptor ? getRuntimeContext().getMapState((MapStateDescriptor) d) : getRuntimeContext().getState((ValueStateDescriptor) d);
        }

        @Override
        public void open(OpenContext context) throws Exception {
            if (o.containsKey("first")) Deeds.perform(o.get("first"), o.get("at"));
            if (o.containsKey("also")) declare(new ValueStateDescriptor(o.get("also"), Types.LONG));
            if (!o.containsKey("declare")) kept = declare(describe());
        }

        @Override
        public void processElement(Long key, Context context, Collector<Long> out) throws Exception {
            if (o.containsKey("keepsOld")) declare(new ValueStateDescriptor("old", Types.LONG));
            if (kept == null) kept = declare(inField != null ? inField : describe());
            if (kept instanceof ValueState) {
                ((ValueState) kept).value();
                ((ValueState) kept).update(sample(type));
            } else if (kept instanceof ListState) {
                ((ListState) kept).get();
                ((ListState) kept).add(sample(type));
            } else {
                ((MapState) kept).get(key);
                ((MapState) kept).put(key, sample(type));
            }
            if (o.containsKey("timer")) context.timerService().registerEventTimeTimer(Long.MAX_VALUE - 1);
        }
    }

    private static final class Buffer extends RichMapFunction<Long, Long> implements CheckpointedFunction {
        private final String name, type;
        private final boolean union;
        private transient ListState<Object> list;

        Buffer(String name, String type, boolean union) {
            this.name = name;
            this.type = type;
            this.union = union;
        }

        @Override
        public void initializeState(FunctionInitializationContext context) throws Exception {
            ListStateDescriptor<Object> descriptor = new ListStateDescriptor<>(name, typeOf(type));
            list = union ? context.getOperatorStateStore().getUnionListState(descriptor) : context.getOperatorStateStore().getListState(descriptor);
        }

        @Override
        public void snapshotState(FunctionSnapshotContext context) throws Exception {
            list.update(Collections.nCopies(40, sample(type)));
        }

        @Override
        public Long map(Long key) { return key; }
    }

    private static final class Rules extends BroadcastProcessFunction<Long, Long, Long> {
        private final MapStateDescriptor rules;
        private final String type;

        Rules(MapStateDescriptor rules, String type) {
            this.rules = rules;
            this.type = type;
        }

        @Override
        public void processElement(Long key, ReadOnlyContext context, Collector<Long> out) {}

        @Override
        public void processBroadcastElement(Long key, Context context, Collector<Long> out) throws Exception {
            context.getBroadcastState(rules).put(key, sample(type));
        }
    }

    private static final class Unanswered<T> implements AsyncFunction<T, Long> {
        @Override
        public void asyncInvoke(T request, org.apache.flink.streaming.api.functions.async.ResultFuture<Long> answer) {}
    }
}
