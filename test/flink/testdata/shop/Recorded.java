package shop;

import java.io.FileWriter;
import java.io.IOException;
import java.io.Serializable;
import java.io.Writer;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/**
 * A source and a two-phase sink with state in every part, for any release. They are proxies, and so can record every call.
 *
 * <p>Options: log=FILE gets the name of each call. keys=N is how many keys the source sends, once each.
 * strict=GETTER has that serializer refuse what an older version wrote.
 */
@SuppressWarnings({"unchecked", "rawtypes"})
final class Recorded implements InvocationHandler, Serializable {
    private static final String SINK2 = "org.apache.flink.api.connector.sink2.";

    private final HashMap<String, String> options;
    private long sent;

    private Recorded(HashMap<String, String> options) {
        this.options = options;
    }

    static Source<Long, ?, ?> source(HashMap<String, String> options) {
        return (Source) new Recorded(options).as(Source.class.getName());
    }

    static Sink<Long> sink(HashMap<String, String> options) {
        return (Sink) new Recorded(options).as(SINK2 + "Sink", SINK2 + "SupportsCommitter", SINK2 + "SupportsWriterState", "shop.TwoPhaseStatefulSink");
    }

    /** A proxy with those of the interfaces that this release has. */
    private Object as(String... types) {
        List<Class<?>> found = new ArrayList<>();
        for (String type : types) {
            try {
                found.add(Class.forName(type));
            } catch (ClassNotFoundException otherRelease) {
                continue;
            }
        }
        return Proxy.newProxyInstance(Recorded.class.getClassLoader(), found.toArray(new Class<?>[0]), this);
    }

    @Override
    public Object invoke(Object self, Method method, Object[] args) throws Throwable {
        String name = method.getName();
        if (method.getDeclaringClass() == Object.class) return name.equals("equals") ? self == args[0] : method.invoke(this, args);
        if (options.containsKey("log")) {
            try (Writer log = new FileWriter(options.get("log"), true)) {
                log.write(name + "\n");
            }
        }
        switch (name) {
            case "getBoundedness": return Boundedness.CONTINUOUS_UNBOUNDED;
            case "createReader": case "createEnumerator": case "restoreEnumerator": case "createCommitter": return as(method.getReturnType().getName());
            case "createWriter": case "restoreWriter":
                return as(SINK2 + "CommittingSinkWriter", SINK2 + "StatefulSinkWriter", "shop.TwoPhaseStatefulSink$Writer");
            case "pollNext": return poll((ReaderOutput) args[0]);
            case "isAvailable": return hasMore() ? CompletableFuture.completedFuture(null) : new CompletableFuture<>(); // also asked after back pressure
            case "snapshotState": case "prepareCommit": return method.getReturnType() == Object.class ? new Piece() : new ArrayList<>(Collections.singleton(new Piece()));
            case "declareWatermarks": return Collections.emptySet();
            default: return name.endsWith("Serializer") ? new Pieces(name.equals(options.get("strict"))) : null;
        }
    }

    private boolean hasMore() { return sent < Long.parseLong(options.getOrDefault("keys", "200")); }

    private InputStatus poll(ReaderOutput<Long> out) {
        if (hasMore()) {
            out.collect(sent++);
            return InputStatus.MORE_AVAILABLE;
        }
        System.setProperty("probe.ready", "true");
        return InputStatus.NOTHING_AVAILABLE;
    }

    private static final class Piece implements SourceSplit {
        @Override
        public String splitId() { return "piece"; }
    }

    private static final class Pieces implements SimpleVersionedSerializer<Piece> {
        private final boolean strict;

        Pieces(boolean strict) { this.strict = strict; }

        @Override
        public int getVersion() { return Model.connectorVersion(); }

        @Override
        public byte[] serialize(Piece piece) { return "hunter2".getBytes(); }

        @Override
        public Piece deserialize(int version, byte[] bytes) throws IOException {
            if (strict && version < getVersion()) throw new IOException("cannot read " + new String(bytes));
            return new Piece();
        }
    }
}
