package shop;

import org.apache.flink.api.connector.sink2.StatefulSink;
import org.apache.flink.api.connector.sink2.TwoPhaseCommittingSink;

/** Before Flink 1.19, a sink that has both kinds of state must say so in the type of its writer. */
public interface TwoPhaseStatefulSink extends TwoPhaseCommittingSink<Long, Object>, StatefulSink<Long, Object> {
    interface Writer extends PrecommittingSinkWriter<Long, Object>, StatefulSinkWriter<Long, Object> {}

    @Override
    Writer createWriter(InitContext context);
}
