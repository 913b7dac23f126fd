import java.io.File;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;

/**
 * Counts in keyed state, and writes each count to the Output.
 *
 * <p>Arguments: max-parallelism=N, interval=MILLISECONDS, bounded (a second source, "once", that
 * ends at once), fail-in-main, fail-in-task, needs=VARIABLE, state-name=NAME, other-state-type and
 * second-state. A job also fails for good if /opt/flink/out/fail is written after its main method ran.
 *
 * <p>For the operator NAME: NAME.uid=UID, NAME.hash=ID, NAME.max-parallelism=N, NAME.chain=new or
 * off, and NAME.then=OTHER, which adds a stateless operator after it.
 */
public class Counter {
  private static final Map<String, String> ARGS = new HashMap<>();

  public static void main(String[] args) throws Exception {
    ARGS.clear();
    for (String arg : args) {
      String[] pair = arg.split("=", 2);
      ARGS.put(pair[0], pair[pair.length - 1]);
    }
    if (ARGS.containsKey("fail-in-main")) {
      throw new IllegalStateException("told to fail");
    }
    if (given("needs").filter(name -> System.getenv(name) == null).isPresent()) {
      throw new IllegalStateException("a variable is not set");
    }
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
    given("max-parallelism").map(Integer::parseInt).ifPresent(env::setMaxParallelism);
    given("interval").map(Long::parseLong).ifPresent(env::enableCheckpointing);

    DataStream<Long> numbers = env.fromSource(new Endless(), WatermarkStrategy.noWatermarks(), "numbers").uid("numbers").setParallelism(1);
    numbers = named("slow", numbers.map(new Slow()).setParallelism(1));
    if (ARGS.containsKey("bounded")) {
      numbers = numbers.union(named("once", env.fromSequence(0, 3)));
    }
    named("count", numbers.keyBy(new OneKey()).map(new Count(ARGS.containsKey("fail-in-task"))))
        .sinkTo(new DiscardingSink<>()).uid("sink");
    env.execute();
  }

  private static Optional<String> given(String name) {
    return Optional.ofNullable(ARGS.get(name));
  }

  private static DataStream<Long> named(String name, SingleOutputStreamOperator<Long> operator) {
    operator.name(name).uid(given(name + ".uid").orElse(name));
    given(name + ".hash").ifPresent(operator::setUidHash);
    given(name + ".max-parallelism").map(Integer::parseInt).ifPresent(operator::setMaxParallelism);
    switch (given(name + ".chain").orElse("")) {
      case "new" -> operator.startNewChain();
      case "off" -> operator.disableChaining();
      default -> {}
    }
    return given(name + ".then").map(next -> named(next, operator.map(n -> n))).orElse(operator);
  }

  static class Endless extends NumberSequenceSource {
    private static final long serialVersionUID = 1;

    Endless() {
      super(0, Long.MAX_VALUE - 1);
    }

    @Override
    public Boundedness getBoundedness() {
      return Boundedness.CONTINUOUS_UNBOUNDED;
    }
  }

  static class Slow implements MapFunction<Long, Long> {
    @Override
    public Long map(Long value) throws InterruptedException {
      Thread.sleep(400);
      return value;
    }
  }

  /** Apart from Count, whose code would otherwise still hold the old name after a rename. */
  private static String stateName() {
    return given("state-name").orElse("count");
  }

  static class OneKey implements KeySelector<Long, Integer> {
    @Override
    public Integer getKey(Long value) {
      return 0;
    }
  }

  static class Count extends RichMapFunction<Long, Long> {
    private final boolean fail;
    private final long submitted = System.currentTimeMillis();
    private final Class<?> type = ARGS.containsKey("other-state-type") ? String.class : long[].class;
    private final String name = stateName();
    private final boolean second = ARGS.containsKey("second-state");
    private transient ValueState<long[]> state;
    private transient Output output;

    Count(boolean fail) {
      this.fail = fail;
    }

    @Override
    @SuppressWarnings("unchecked")
    public void open(OpenContext context) {
      state = getRuntimeContext().getState(new ValueStateDescriptor<>(name, (Class<long[]>) type));
      if (second) {
        getRuntimeContext().getState(new ValueStateDescriptor<>("second", String.class));
      }
      output = new Output(getRuntimeContext().getJobInfo().getJobName());
    }

    @Override
    public Long map(Long value) throws Exception {
      if (fail || new File("/opt/flink/out/fail").lastModified() > submitted) {
        throw new IllegalStateException("told to fail");
      }
      long[] counted = state.value() == null ? Output.empty() : state.value();
      output.count(counted);
      state.update(counted);
      return value;
    }
  }
}
