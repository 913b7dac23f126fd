package flinkguard;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Reaches what differs between Flink's releases, or is private. */
final class Reflect {
    private static final Pattern STOCK_JAR = Pattern.compile(".*/(flink-(dist|table-(api|planner|runtime)|cep|csv|json|scala|python|connector-files)|log4j)[^/]*");

    /** Whether a class is, or descends from, one of Flink's with one of these simple names. Flink moves classes between packages. */
    static boolean is(Class type, String names) {
        Pattern pattern = Pattern.compile("org\\.apache\\.flink\\..*\\.(" + names + ")");
        for (Object each : ancestry(type)) {
            if (pattern.matcher(((Class) each).getName()).matches()) return true;
        }
        return false;
    }

    /** A class, its superclasses, and then all of their interfaces. */
    static List ancestry(Class type) {
        List all = new ArrayList();
        for (Class c = type; c != null; c = c.getSuperclass()) all.add(c);
        for (int i = 0; i < all.size(); i++) {
            for (Class parent : ((Class) all.get(i)).getInterfaces()) {
                if (!all.contains(parent)) all.add(parent);
            }
        }
        return all;
    }

    static boolean isJava(Class type) {
        CodeSource source = type.getProtectionDomain().getCodeSource();
        return source == null || source.getLocation() == null || source.getLocation().getProtocol().equals("jrt");
    }

    /** Whether a class is the job's or a connector's, and not part of Java or of Flink's distribution. */
    static boolean isForeign(Class type) {
        return !isJava(type) && !STOCK_JAR.matcher(type.getProtectionDomain().getCodeSource().getLocation().getPath()).matches();
    }

    /** Is null if the object has no such field. */
    static Field find(Object of, String name) {
        for (Class c = of.getClass(); c != null; c = c.getSuperclass()) {
            for (Field field : c.getDeclaredFields()) {
                if (!field.getName().equals(name)) continue;
                field.setAccessible(true);
                return field;
            }
        }
        return null;
    }

    static Object field(Object of, String name) throws Exception {
        Field field = of == null ? null : find(of, name);
        return field == null ? null : field.get(of);
    }

    /** Calls a method without parameters by way of the interface that declares it, as its own class may name classes that are not there. */
    static Object call(Object on, String name) throws Throwable {
        List types = ancestry(on.getClass());
        for (int i = types.size() - 1; i >= 0; i--) {
            for (Method method : ((Class) types.get(i)).getDeclaredMethods()) {
                if (!method.getName().equals(name) || method.getParameterTypes().length > 0) continue;
                method.setAccessible(true);
                try {
                    return method.invoke(on, new Object[0]);
                } catch (InvocationTargetException thrown) {
                    throw thrown.getCause();
                }
            }
        }
        throw new NoSuchMethodException(name);
    }

    /** Uses the public constructor that takes the most of these arguments, from the first. */
    static Object make(Class type, Object[] arguments) throws Exception {
        for (int n = arguments.length; n > 0; n--) {
            for (Constructor constructor : type.getConstructors()) {
                if (constructor.getParameterTypes().length == n) return constructor.newInstance(java.util.Arrays.copyOf(arguments, n));
            }
        }
        throw new NoSuchMethodException(type.getName());
    }
}
