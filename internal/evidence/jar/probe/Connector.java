package flinkguard;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.core.io.SimpleVersionedSerialization;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.runtime.metrics.groups.UnregisteredMetricGroups;
import org.apache.flink.streaming.runtime.operators.sink.committables.CommittableCollectorSerializer;

/**
 * Decodes the state of a source or sink with the connector's own serializers. Those are all that it is asked for:
 * no reader, enumerator, writer or committer is made, as they commit and abort transactions when they start.
 */
final class Connector {
    private static final String COMMITTABLES = "streaming_committer_raw_states";

    private final Operator operator;
    private final boolean source, writer, committer;

    Connector(Operator operator) {
        this.operator = operator;
        Class factory = operator.factory.getClass();
        source = Reflect.is(factory, "SourceOperatorFactory");
        writer = Reflect.is(factory, "SinkWriterOperatorFactory");
        committer = Reflect.is(factory, "CommitterOperatorFactory");
    }

    /** Whether it is one of Flink's own operators around a connector, whose states have fixed names. */
    boolean isKnown() {
        return source || writer || committer;
    }

    /** Returns the finding if the state is refused. */
    Map checkCoordinator() throws Throwable {
        if (operator.sample.coordinator.length == 0) return null;
        if (!source) {
            if (Reflect.is(operator.factory.getClass(), "CoordinatedOperatorFactory")) {
                operator.found("not-opened", null, null).put("states", Collections.singletonList("coordinator"));
            }
            return null;
        }
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(operator.sample.coordinator));
        // Another kind of coordinator, or a later Flink, lays it out otherwise.
        if (in.available() < 12 || in.readInt() != 1) throw new IllegalStateException("not the state of a source's coordinator");
        byte[] versioned = new byte[in.available()];
        in.readFully(versioned);
        return decode("enumerator", Collections.singletonList(versioned), "getEnumeratorCheckpointSerializer");
    }

    Map checkSubtask(Attempt attempt) throws Throwable {
        if (source) return decode(attempt, "SourceReaderState", "getSplitSerializer");
        if (committer) return decode(attempt, COMMITTABLES, "getCommittableSerializer");
        if (!writer) return null;
        Object sink = Reflect.field(operator.factory, "sink");
        // These are Flink's own, in some releases.
        attempt.declared.add(COMMITTABLES);
        attempt.declared.add("end_of_input_state");
        if (!Reflect.is(sink.getClass(), "StatefulSink|SupportsWriterState")) return null;
        Map refusal = decode(attempt, "writer_raw_states", "getWriterStateSerializer");
        if (Reflect.is(sink.getClass(), "\\w+\\$WithCompatibleState")) {
            for (Object name : (Collection) Reflect.call(sink, "getCompatibleWriterStateNames")) {
                if (refusal == null) refusal = decode(attempt, (String) name, "getWriterStateSerializer");
            }
        }
        return refusal;
    }

    private Map decode(Attempt attempt, String state, String getter) throws Throwable {
        return decode(state, (Iterable) attempt.lists.getListState(new ListStateDescriptor(state, BytePrimitiveArraySerializer.INSTANCE)).get(), getter);
    }

    private Map decode(String state, Iterable elements, String getter) throws Throwable {
        if (!elements.iterator().hasNext()) return null;
        Touched touched = Fence.watch();
        SimpleVersionedSerializer own, serializer;
        try {
            own = (SimpleVersionedSerializer) Reflect.call(Reflect.field(operator.factory, source ? "source" : "sink"), getter);
        } catch (Throwable failure) {
            operator.found("serializer", failure, touched).put("states", Collections.singletonList(state));
            return null;
        }
        serializer = committer ? ofCommittables(own) : own;
        try {
            for (Object element : elements) SimpleVersionedSerialization.readVersionAndDeSerialize(serializer, (byte[]) element);
            return null;
        } catch (Throwable failure) {
            Map finding = operator.trial.answer.finding("connector", failure, touched);
            finding.put("states", Collections.singletonList(state));
            finding.put("name", own.getClass().getName());
            return finding;
        }
    }

    private SimpleVersionedSerializer ofCommittables(SimpleVersionedSerializer own) throws Exception {
        Object metrics = null;
        for (java.lang.reflect.Constructor constructor : CommittableCollectorSerializer.class.getConstructors()) {
            if (constructor.getParameterTypes().length < 4) continue; // before Flink 1.19
            Class group = Class.forName("org.apache.flink.runtime.metrics.groups.InternalSinkCommitterMetricGroup");
            for (java.lang.reflect.Method wrap : group.getMethods()) {
                if (wrap.getName().equals("wrap")) metrics = wrap.invoke(null, new Object[] {UnregisteredMetricGroups.createUnregisteredOperatorMetricGroup()});
            }
        }
        return (SimpleVersionedSerializer) Reflect.make(CommittableCollectorSerializer.class, new Object[] {own, 0, operator.parallelism, metrics});
    }
}
