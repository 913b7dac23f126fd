package flinkguard;

import java.io.File;
import java.io.IOException;
import java.security.Permission;

/**
 * While main runs, it only notes what the job reaches for. Once closed, it keeps every thread from the network, from child processes,
 * from native code, and from writing outside the temporary folder. It stops accidents, and is no defence against hostile code.
 */
final class Fence extends SecurityManager {
    private static final InheritableThreadLocal TOUCHED = new InheritableThreadLocal();
    /** Is set while the Fence, or the probe, does something itself. */
    private static final ThreadLocal TRUSTED = new ThreadLocal();
    private static volatile Fence standing;
    private static volatile Touched latest = new Touched();

    private final String temporary, javaHome = System.getProperty("java.home");
    private final Launch launch;
    private volatile boolean closed;

    private Fence(Launch launch) throws IOException {
        this.launch = launch;
        temporary = new File(System.getProperty("java.io.tmpdir")).getCanonicalPath() + File.separator;
    }

    static void raise(Launch launch) throws IOException {
        try {
            Fence fence = new Fence(launch);
            System.setSecurityManager(fence);
            standing = fence;
        } catch (UnsupportedOperationException fromJava24On) {
            standing = null;
        }
    }

    /** Is false too if the job has put a security manager of its own in its place. */
    static boolean stands() {
        return standing != null && System.getSecurityManager() == standing;
    }

    static void close() {
        if (standing != null) standing.closed = true;
    }

    static void remove() {
        trustThisThread();
        if (stands()) System.setSecurityManager(null);
        TRUSTED.remove();
    }

    static void trustThisThread() {
        TRUSTED.set(Boolean.TRUE);
    }

    /** Starts a new account. It is for every thread, but for those that were left behind with an earlier one. */
    static Touched watch() {
        latest = new Touched();
        return latest;
    }

    /** Keeps this thread, and those that it starts, on an account. */
    static void charge(Touched touched) {
        TOUCHED.set(touched);
    }

    private static Touched touched() {
        Touched touched = (Touched) TOUCHED.get();
        return touched != null ? touched : latest;
    }

    private void stop(String what) {
        if (!closed || TRUSTED.get() != null) return;
        Touched touched = touched();
        if (touched.blocked == null) touched.blocked = what;
        throw new SecurityException("flink-guard blocks this while it tries an operator: " + what);
    }

    public void checkPermission(Permission permission) {
        String name = permission.getName();
        if (name.startsWith("getenv.")) variable(name.substring("getenv.".length()));
        else if (name.equals("accessUnixDomainSocket")) network();
        else if (permission instanceof java.nio.file.LinkPermission) stop("write");
        else if (name.equals("setSecurityManager")) stop("exit");
    }

    private void variable(String name) {
        if (TRUSTED.get() != null || caller().matches("(java|jdk|sun|org\\.apache\\.flink\\.(runtime|core|util|configuration|client))\\..*")) return;
        trustThisThread();
        boolean unset = System.getenv(name) == null;
        TRUSTED.remove();
        if (unset) touched().add(touched().variables, name);
    }

    /** The class that called System or Runtime. */
    private String caller() {
        for (Class type : getClassContext()) {
            if (type != Fence.class && type != System.class && type != Runtime.class) return type.getName();
        }
        return "";
    }

    public void checkRead(String path) {
        if (TRUSTED.get() != null || path.startsWith(temporary) || path.startsWith(javaHome)) return;
        trustThisThread();
        boolean absent = !new File(path).exists();
        TRUSTED.remove();
        if (absent) touched().add(touched().files, path);
    }

    public void checkWrite(String path) {
        if (path.equals("/dev/null")) return;
        try {
            if ((new File(path).getCanonicalPath() + File.separator).startsWith(temporary)) return;
        } catch (IOException unclear) {
            // so it may lie anywhere
        }
        stop("write");
        touched().wrote = true;
    }

    public void checkDelete(String path) {
        checkWrite(path);
    }

    public void checkExec(String program) {
        stop("program");
        touched().unseen = true;
    }

    /** Native code would be out of the Fence's sight. That of Java itself, of RocksDB and of Snappy is known. */
    public void checkLink(String library) {
        if (!caller().matches("(java|javax|jdk|sun|com\\.sun\\.(management|security)|org\\.rocksdb|org\\.xerial\\.snappy)\\..*")) stop("native");
    }

    public void checkExit(int status) {
        if (TRUSTED.get() != null) return;
        stop("exit");
        launch.end(new Exit(status));
    }

    static final class Exit extends Exception {
        Exit(int status) {
            super(String.valueOf(status));
        }
    }

    private void network() {
        stop("network");
        touched().network = true;
    }

    /** Java asks this of its own host's name too, and takes a refusal to mean loopback. */
    public void checkConnect(String host, int port) {
        if (port < 0) {
            for (StackTraceElement frame : new Throwable().getStackTrace()) {
                if (frame.getClassName().equals("java.net.InetAddress") && frame.getMethodName().equals("getLocalHost")) return;
            }
        }
        network();
    }

    public void checkConnect(String host, int port, Object context) { checkConnect(host, port); }
    public void checkListen(int port) { network(); }
    public void checkAccept(String host, int port) { network(); }
    public void checkMulticast(java.net.InetAddress group) { network(); }
    public void checkPermission(Permission permission, Object context) { checkPermission(permission); }
    public void checkRead(String path, Object context) { checkRead(path); }
    public void checkPackageAccess(String name) {}
    public void checkPropertyAccess(String name) {}
}
