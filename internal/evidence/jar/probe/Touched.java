package flinkguard;

import java.util.Collections;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** What some of the job's code reached for and did not get. Any of it may explain a failure. */
final class Touched {
    private static final int MOST = 2000;

    /** Variables that are not set, with * for all of them, and files that are not there. */
    final Set variables = Collections.synchronizedSet(new HashSet()), files = Collections.synchronizedSet(new HashSet());
    volatile boolean network, wrote;
    /** Whether it may have reached for more, as a child process may. */
    volatile boolean unseen;
    /** The first thing that the Fence stopped. */
    volatile String blocked;

    void add(Set to, String name) {
        if (to.size() < MOST) to.add(name);
        else unseen = true;
    }

    Map describe() {
        return Answer.object(new Object[] {
            "variables", variables, "files", files, "network", network, "wrote", wrote, "unseen", unseen || !Fence.stands(), "blocked", blocked});
    }
}
