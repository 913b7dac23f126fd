package flinkguard;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.apache.flink.client.ClientUtils;
import org.apache.flink.client.cli.ProgramOptionsUtils;
import org.apache.flink.client.program.PackagedProgram;
import org.apache.flink.client.program.PackagedProgramUtils;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.core.execution.PipelineExecutor;
import org.apache.flink.core.execution.PipelineExecutorFactory;
import org.apache.flink.core.execution.PipelineExecutorServiceLoader;

/** Starts the job as an application cluster does, whichever of Flink's APIs it uses, but with itself as the executor. */
final class Launch implements Runnable, InvocationHandler {
    private final Question question;
    /** The pipeline, what main threw, or null if it returned. */
    private final CompletableFuture outcome = new CompletableFuture();

    final Configuration config;
    volatile PackagedProgram program;
    volatile String entryClass = "";
    /** The configuration as it stood at execute(). */
    volatile Configuration submitted;
    volatile Touched touched;

    Launch(Question question) {
        this.question = question;
        config = Configuration.fromMap(question.options);
    }

    Object untilExecute() throws Throwable {
        Files.initialize(question, config);
        Fence.raise(this);
        touched = Fence.watch();
        new Thread(this, "main").start();
        if (!question.samples.isEmpty()) Trial.warmUp(config);
        Object result = outcome.get();
        if (result instanceof Throwable) throw (Throwable) result;
        return result;
    }

    public void run() {
        Fence.charge(touched);
        LastOutput output = null;
        try {
            List classPath = urls(config.get(PipelineOptions.CLASSPATHS));
            for (String userJar : question.userJars) classPath.add(new File(userJar).toURI().toURL());
            config.setString("execution.target", "embedded");
            PackagedProgram.Builder builder = PackagedProgram.newBuilder().setUserClassPaths(classPath).setConfiguration(config).setArguments(question.arguments);
            if (!question.jar.isEmpty()) builder.setJarFile(new File(question.jar));
            if (!question.entryClass.isEmpty()) builder.setEntryPointClassName(question.entryClass);
            program = builder.build();
            entryClass = program.getMainClassName();
            if (PackagedProgramUtils.isPython(entryClass).booleanValue()) {
                ProgramOptionsUtils.configurePythonExecution(config, program);
                output = new LastOutput();
                System.setOut(new PrintStream(output, true, "UTF-8"));
            }
            Class[] roles = {PipelineExecutorServiceLoader.class, PipelineExecutorFactory.class, PipelineExecutor.class};
            Object executor = Proxy.newProxyInstance(PipelineExecutor.class.getClassLoader(), roles, this);
            ClientUtils.executeProgram((PipelineExecutorServiceLoader) executor, config, program, false, false);
            outcome.complete(null);
        } catch (Throwable failure) {
            outcome.complete(output == null ? failure : (Throwable) new PythonFailure(output.text(), failure));
        }
    }

    /** Is the loader, the factory that it gives, and the executor that this gives. */
    public Object invoke(Object self, Method method, Object[] args) throws Throwable {
        if (method.getReturnType().isInstance(self)) return self;
        if (!method.getName().equals("execute")) throw new UnsupportedOperationException(method.getName());
        submitted = (Configuration) args[1];
        end(args[0]);
        return null;
    }

    /** Never returns, so that what follows execute() or exit() does not run. */
    void end(Object result) {
        outcome.complete(result);
        while (result != null) {
            Thread.interrupted();
            LockSupport.park();
        }
    }

    /**
     * A TaskManager loads the job's classes afresh. So an operator finds nothing that main left
     * in a static field, such as an open connection, which would lead past the Fence.
     */
    ClassLoader taskManagerLoader() throws Exception {
        List added = urls(submitted.get(PipelineOptions.JARS));
        added.addAll(urls(submitted.get(PipelineOptions.CLASSPATHS)));
        for (Object url : added) ((URL) url).openStream().close(); // or classes would seem to be missing that only this run lacks
        added.addAll(program.getClasspaths());
        Configuration lenient = new Configuration(config);
        lenient.setString("classloader.check-leaked-classloader", "false");
        return ClientUtils.buildUserCodeClassLoader(program.getJobJarAndDependencies(), added, PackagedProgram.class.getClassLoader(), lenient);
    }

    private static List urls(Object texts) throws Exception {
        List urls = new ArrayList();
        if (texts != null) {
            for (Object text : (List) texts) urls.add(new URL((String) text));
        }
        return urls;
    }

    /** Python's traceback reaches Java only as text that is printed. */
    static final class PythonFailure extends Exception {
        PythonFailure(String output, Throwable cause) {
            super(output, cause);
        }
    }

    private static final class LastOutput extends OutputStream {
        private final ByteArrayOutputStream kept = new ByteArrayOutputStream();

        public void write(int b) {
            write(new byte[] {(byte) b}, 0, 1);
        }

        public void write(byte[] bytes, int from, int length) {
            System.err.write(bytes, from, length);
            if (kept.size() > 1 << 20) kept.reset();
            kept.write(bytes, from, length);
        }

        /** Java's frames are left out, as there are hundreds of them. */
        String text() {
            String text = kept.toString().replaceAll("(?m)^\\s+at .*\\R", "");
            return text.substring(Math.max(text.lastIndexOf("Traceback (most recent call last):"), Math.max(text.length() - 20000, 0)));
        }
    }
}
