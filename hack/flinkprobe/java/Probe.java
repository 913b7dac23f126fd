import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.flink.util.ExceptionUtils;

/** Puts questions to the Flink on the class path: one JSON line in, one JSON line out. */
public final class Probe {
    public static final class Question {
        public String ask, about = "";
        public Map<String, String> config = Map.of();
        public String[] steps = {};
    }

    public static void main(String[] args) throws Exception {
        ObjectMapper json = new ObjectMapper();
        PrintStream out = new PrintStream(System.out, true, StandardCharsets.UTF_8);
        System.setOut(System.err);
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line; (line = in.readLine()) != null; ) {
            Question question = json.readValue(line, Question.class);
            Map<String, Object> reply;
            try {
                reply = Map.of("answer", answer(question));
            } catch (ProbeFault fault) {
                reply = Map.of("fault", ExceptionUtils.stringifyException(fault));
            } catch (Exception refusal) {
                reply = Map.of("refusal", causes(refusal));
            }
            out.println(json.writeValueAsString(reply));
        }
        Runtime.getRuntime().halt(0);
    }

    private static Object answer(Question question) throws Exception {
        Configuration config = Configuration.fromMap(question.config);
        switch (question.ask) {
            case "options":
                return Options.describeAll();
            case "value":
                return Options.read(question.about, config);
            case "memory":
                return question.about.equals("JobManager") ? Memory.ofJobManager(config) : Memory.ofTaskManager(config);
            case "high-availability":
                return StartUp.checkHighAvailability(config);
            case "checkpoint-storage":
                return StartUp.checkCheckpointStorage(config);
            case "job":
                return Job.run(config, question.about);
            case "compile":
                return Jars.compile(question.steps);
            case "jar":
                return Jars.run(config, question.steps, question.about);
            case "trial":
                return Jars.tryJob(question.steps[0], question.steps[1], question.steps[2]);
            case "steps":
                return Restores.run(config, question.steps, question.about);
            case "metadata":
                return Metadata.load(question.about);
            default:
                throw new ProbeFault("unknown question " + question.ask, null);
        }
    }

    private static String causes(Throwable failure) {
        return failure.getCause() == null ? failure.toString() : failure + "\n" + causes(failure.getCause());
    }

    /** The probe's own trouble, which must never pass for a refusal by Flink. */
    static final class ProbeFault extends RuntimeException {
        ProbeFault(String message, Throwable cause) {
            super(message, cause);
        }
    }
}
