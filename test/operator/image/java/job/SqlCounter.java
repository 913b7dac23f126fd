import java.io.IOException;
import java.util.List;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.functions.AggregateFunction;
import org.apache.flink.table.functions.FunctionContext;

/**
 * Counts in a SQL aggregate, and writes each count to the Output. With the argument "plan" it runs
 * from a compiled plan, which the first such start writes. With "bad-sql" it names a column
 * that is not there.
 */
public class SqlCounter {
  private static final String INSERT = "INSERT INTO sink SELECT k, tally(k) FROM numbers GROUP BY k";
  private static final String PLAN = "'/opt/flink/out/plan.json'";

  public static void main(String[] args) {
    TableEnvironment tables = TableEnvironment.create(EnvironmentSettings.inStreamingMode());
    tables.createTemporarySystemFunction("tally", new Tally(tables.getConfig().get(PipelineOptions.NAME)));
    tables.executeSql("CREATE TABLE numbers (k INT) WITH ('connector' = 'datagen', 'rows-per-second' = '3',"
        + " 'fields.k.min' = '0', 'fields.k.max' = '0')");
    tables.executeSql("CREATE TABLE sink (k INT, n INT) WITH ('connector' = 'blackhole')");
    if (List.of(args).contains("plan")) {
      tables.executeSql("COMPILE PLAN " + PLAN + " IF NOT EXISTS FOR " + INSERT);
      tables.executeSql("EXECUTE PLAN " + PLAN);
    } else if (List.of(args).contains("bad-sql")) {
      tables.executeSql(INSERT.replace("tally(k)", "tally(amount)"));
    } else {
      tables.executeSql(INSERT);
    }
  }

  public static class Tally extends AggregateFunction<Integer, long[]> {
    private final String job;
    private transient Output output;

    public Tally(String job) {
      this.job = job;
    }

    @Override
    public void open(FunctionContext context) {
      output = new Output(job);
    }

    @Override
    public long[] createAccumulator() {
      return Output.empty();
    }

    public void accumulate(long[] state, Integer k) throws IOException {
      output.count(state);
    }

    @Override
    public Integer getValue(long[] state) {
      return 0;
    }
  }
}
