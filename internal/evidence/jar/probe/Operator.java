package flinkguard;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.streaming.api.graph.StreamConfig;
import org.apache.flink.streaming.api.operators.AbstractUdfStreamOperator;
import org.apache.flink.streaming.api.operators.SimpleOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;

/** One operator of the new job: whether it may be started, and what was found. */
final class Operator {
    /** Connectors bring operators of their own, which write as they start. So this lists what may be started, not what may not. */
    private static final String FLINKS_OWN =
            "org\\.apache\\.flink\\.(streaming\\.(api|runtime)\\.operators|table\\.runtime\\.operators|cep\\.operator|runtime\\.asyncprocessing\\.operators)\\..*";
    private static final String TALKS_TO_OTHERS = ".*(Source|Sink|Commit|Writer|Python|Collect).*";
    private static final String CONNECTORS = "Source|SourceFunction|InputFormat|Sink|SinkFunction|OutputFormat|Committer|CoordinatedOperatorFactory";

    final Trial trial;
    final StreamConfig config;
    final int parallelism;
    /** Is null if it is not in the snapshot. */
    final Question.Sample sample;
    final List findings = new ArrayList();
    StreamOperatorFactory factory;
    TypeSerializer keySerializer;
    Parts parts;

    Operator(Trial trial, StreamConfig config, int parallelism, Question.Sample sample) {
        this.trial = trial;
        this.config = config;
        this.parallelism = parallelism;
        this.sample = sample;
    }

    void check(Linkage linkage, NamedClasses named) throws Throwable {
        Touched touched = Fence.watch();
        try {
            factory = load();
            keySerializer = config.getStateKeySerializer(trial.loader);
        } catch (Throwable failure) {
            found("load", failure, touched);
            return;
        }
        parts = new Parts(factory);
        boolean hasState = sample != null && (sample.subtasks.length > 0 || sample.coordinator.length > 0);
        findings.addAll(linkage.check(parts, hasState));
        findings.addAll(named.inOperator(parts));
        if (Graphs.isBatch(trial.job)) return;

        if (hasState) {
            new StateCheck(this).run();
        } else if (isOpenable() && parts.include("RichFunction|CheckpointedFunction|UserDefinedFunction", true)) {
            if (!Fence.stands()) {
                found("no-fence", null, null);
                return;
            }
            Attempt attempt = new Attempt(this, "hashmap", null, false, true).complete();
            if (attempt.failure != null) found(attempt.stuck ? "stuck" : "open", attempt.failure, attempt.touched);
            attempt.dispose();
        }
    }

    /** Gives a new copy each time. */
    StreamOperatorFactory load() {
        return (StreamOperatorFactory) config.getStreamOperatorFactory(trial.loader);
    }

    private Object inside() {
        return factory instanceof SimpleOperatorFactory ? (Object) ((SimpleOperatorFactory) factory).getOperator() : (Object) factory;
    }

    boolean isOpenable() {
        String name = inside().getClass().getName();
        return name.matches(FLINKS_OWN) && !name.matches(TALKS_TO_OTHERS) && !Reflect.isForeign(inside().getClass()) && !parts.include(CONNECTORS, false);
    }

    /** A plain function has no way to state. */
    boolean mayDeclareLater() {
        if (!(inside() instanceof AbstractUdfStreamOperator) || Reflect.is(inside().getClass(), "WindowOperator|CepOperator")) return true;
        return Reflect.is(((AbstractUdfStreamOperator) inside()).getUserFunction().getClass(), "RichFunction|CheckpointedFunction|ListCheckpointed");
    }

    Map found(String kind, Throwable failure, Touched touched) {
        Map finding = trial.answer.finding(kind, failure, touched);
        findings.add(finding);
        return finding;
    }
}
