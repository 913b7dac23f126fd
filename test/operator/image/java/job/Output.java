import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Tells what became of a job's state, which is the id of the run that counted last and the count.
 * Every record adds a line to /opt/flink/out/output: job name, run, the run it was restored from
 * (or 0), the count it was restored with, and the count.
 */
class Output {
  private static final int RUN = 0, COUNT = 1;

  private final String job;
  private String origin;

  Output(String job) {
    this.job = job;
  }

  static long[] empty() {
    return new long[2];
  }

  void count(long[] state) throws IOException {
    if (origin == null) {
      long run = ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE);
      origin = job + " " + run + " " + state[RUN] + " " + state[COUNT];
      state[RUN] = run;
    }
    Files.writeString(Path.of("/opt/flink/out/output"), origin + " " + ++state[COUNT] + "\n",
        StandardOpenOption.CREATE, StandardOpenOption.APPEND);
  }
}
