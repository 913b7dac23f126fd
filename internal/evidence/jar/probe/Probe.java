package flinkguard;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.streaming.api.graph.StreamGraph;

/**
 * Tries a job: runs its main method up to the first execute(), then lets Flink start each operator on a sample of its state.
 * It only says what happened. What is certain, and what may be shown, is decided in Go.
 *
 * <p>One source serves Flink 1.15 to 2.3 on Java 8 and later. Janino compiles it, so it has no lambdas or generics.
 */
public final class Probe extends Thread {
    private final InputStream caller = System.in;

    /** The question comes on standard input, since it may hold secrets. The argument is the file for the answer, or --files. */
    public static void main(String[] args) throws Exception {
        try {
            DataInputStream in = new DataInputStream(new BufferedInputStream(System.in));
            Question question = new Question(in);
            if (args[0].equals("--files")) {
                Files.serve(question, in);
                halt();
            }
            new Probe().start();
            System.setIn(new ByteArrayInputStream(new byte[0]));
            answer(question, new Answer(new File(args[0])));
        } catch (Throwable ours) {
            ours.printStackTrace();
        }
        halt();
    }

    /** Is for tests, which try many jobs in one JVM. */
    public static void answer(byte[] question, File answer) throws Exception {
        try {
            answer(new Question(new DataInputStream(new ByteArrayInputStream(question))), new Answer(answer));
        } finally {
            Fence.remove();
        }
    }

    private static void answer(Question question, Answer answer) throws Exception {
        Launch launch = new Launch(question);
        JobGraph job = null;
        try {
            Object pipeline = launch.untilExecute();
            answer.entryClass = launch.entryClass;
            if (pipeline instanceof StreamGraph) {
                Thread.currentThread().setContextClassLoader(launch.program.getUserCodeClassLoader());
                job = ((StreamGraph) pipeline).getJobGraph();
                answer.say("graph", Graphs.describe((StreamGraph) pipeline, job, launch.submitted));
            } else if (pipeline != null) { // only the DataSet API submits anything else
                answer.say("graph", Answer.object(new Object[] {"batch", Boolean.TRUE}));
            } else {
                answer.say("finding", answer.finding("no-job", null, launch.touched));
            }
        } catch (Throwable failure) {
            answer.entryClass = launch.entryClass;
            answer.say("finding", answer.finding("main", failure, launch.touched));
            job = null;
        }
        if (job != null && !question.mainOnly) new Trial(question, launch, job, answer).run();
        answer.say("done", Boolean.TRUE);
    }

    /** Ends the JVM if flink-guard is killed before it can do so itself. */
    public void run() {
        try {
            caller.read();
        } catch (IOException closed) {
            // the same news
        }
        halt();
    }

    /** Nothing more of the job runs: not what follows execute(), nor its threads or shutdown hooks. */
    private static void halt() {
        Fence.trustThisThread();
        Runtime.getRuntime().halt(0);
    }
}
