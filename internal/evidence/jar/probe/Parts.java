package flinkguard;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.state.StateDescriptor;

/** The objects that an operator is made of: its function, its source or sink, and all that those hold. None of their code is run. */
final class Parts {
    private static final int MOST = 50000;
    /** These lead out of an operator, into the task around it. */
    private static final String SURROUNDINGS =
            "RuntimeContext|AbstractInvokable|TaskInvokable|Environment|StreamConfig|ExecutionConfig|MetricGroup|MailboxExecutor|TypeSerializer|TypeInformation"
            + "|State|KeyedStateBackend|OperatorStateBackend|StreamOperatorStateHandler|InternalTimeServiceManager|InternalTimerService|ProcessingTimeService";

    final List objects = new ArrayList();
    /** Each {map or object, key or field name, text}. */
    final List texts = new ArrayList();
    private final Map seen = new IdentityHashMap();
    private static final Map LEADS_OUT = new java.util.concurrent.ConcurrentHashMap();

    Parts(Object root) {
        add(null, null, root);
        for (int i = 0; i < objects.size(); i++) {
            try {
                open(objects.get(i));
            } catch (LinkageError typeOfAFieldIsMissing) {
                continue;
            } catch (Exception closedOrChanging) {
                continue;
            }
        }
    }

    /** Whether one of them is of one of these classes of Flink's. */
    boolean include(String names, boolean foreignOnly) {
        Map classes = new IdentityHashMap();
        for (Object each : objects) {
            Class type = each.getClass();
            if (classes.put(type, type) == null && (!foreignOnly || Reflect.isForeign(type)) && Reflect.is(type, names)) return true;
        }
        return false;
    }

    private void add(Object holder, Object name, Object part) {
        if (part instanceof String && name instanceof String && texts.size() < MOST) texts.add(new Object[] {holder, name, part});
        if (part == null || part instanceof String || part instanceof Number || objects.size() >= MOST || seen.put(part, part) != null) return;
        if (!leadsOut(part.getClass())) objects.add(part);
    }

    private static boolean leadsOut(Class type) {
        if (!LEADS_OUT.containsKey(type)) {
            LEADS_OUT.put(type, Proxy.isProxyClass(type) || ClassLoader.class.isAssignableFrom(type) || Thread.class.isAssignableFrom(type) || Reflect.is(type, SURROUNDINGS));
        }
        return ((Boolean) LEADS_OUT.get(type)).booleanValue();
    }

    private void open(Object part) throws Exception {
        boolean java = Reflect.isJava(part.getClass());
        if (part instanceof Object[]) {
            for (Object each : (Object[]) part) add(part, null, each);
        } else if (java && part instanceof Collection) {
            for (Object each : (Collection) part) add(part, null, each);
        } else if (java && part instanceof Map) {
            for (Object each : ((Map) part).entrySet()) add(part, ((Map.Entry) each).getKey(), ((Map.Entry) each).getValue());
        }
        for (Class c = part.getClass(); c != null && !Reflect.isJava(c) && !(part instanceof StateDescriptor); c = c.getSuperclass()) {
            for (Field field : c.getDeclaredFields()) {
                if (field.getType().isPrimitive() || (Modifier.isStatic(field.getModifiers()) && !StateDescriptor.class.isAssignableFrom(field.getType()))) continue;
                field.setAccessible(true);
                add(part, field.getName(), field.get(part));
            }
        }
    }
}
