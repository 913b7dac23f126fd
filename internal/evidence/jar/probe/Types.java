package flinkguard;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.runtime.state.metainfo.StateMetaInfoSnapshot;

/** Describes the type that a serializer is for, as a tree with the fields of Go's type. It holds names, and no values. */
final class Types {
    /** The name of each part of a state in its header, and the fields that may hold that part in the backend's record. */
    private static final String[] PARTS = {
        "NAMESPACE_SERIALIZER", "namespace", "KEY_SERIALIZER", "key", "VALUE_SERIALIZER", "state partitionState value"};

    /** Is null if a serializer cannot be made, as that of an enum with a constant removed cannot. */
    static Map saved(StateMetaInfoSnapshot state) {
        List parts = new ArrayList();
        for (int i = 0; state != null && i < PARTS.length; i += 2) {
            Object snapshot = state.getSerializerSnapshotsImmutable().get(PARTS[i]);
            if (snapshot == null) continue;
            Map part = ofSnapshot(snapshot);
            if (part == null) return null;
            parts.add(as(PARTS[i], part));
        }
        return node("", parts);
    }

    static Map ofSnapshot(Object snapshot) {
        try {
            return of(((TypeSerializerSnapshot) snapshot).restoreSerializer());
        } catch (Throwable unknown) {
            return null;
        }
    }

    /** The record's getters throw once a serializer has been refused. */
    static Map declared(Object metaInfo) throws Throwable {
        List parts = new ArrayList();
        for (int i = 0; i < PARTS.length; i += 2) {
            for (String holder : PARTS[i + 1].split(" ")) {
                Object serializer = Reflect.field(Reflect.field(metaInfo, holder + "SerializerProvider"), "registeredSerializer");
                if (serializer != null) parts.add(as(PARTS[i], of(serializer)));
            }
        }
        return node("", parts);
    }

    static Map of(Object serializer) throws Throwable {
        return of(serializer, 0);
    }

    /** Whether a serializer whose name matches is used anywhere in a type. */
    static boolean uses(Object type, String serializers) {
        if (type == null) return false;
        if (String.valueOf(((Map) type).get("serializer")).matches(serializers)) return true;
        for (Object part : (List) ((Map) type).get("of")) {
            if (uses(part, serializers)) return true;
        }
        return false;
    }

    private static Map of(Object serializer, int depth) throws Throwable {
        String kind = serializer.getClass().getSimpleName(), name = kind.replaceAll("Serializer$", "");
        if (kind.startsWith("TtlAware")) return of(Reflect.field(serializer, "typeSerializer"), depth);
        List parts = new ArrayList();
        if (kind.equals("RowDataSerializer")) {
            Object[] types = (Object[]) Reflect.field(serializer, "types"), columns = (Object[]) Reflect.field(serializer, "fieldSerializers");
            for (int i = 0; i < types.length; i++) {
                Map column = node((String) Reflect.call(types[i], "asSummaryString"), new ArrayList());
                if (uses(of(columns[i], depth + 1), ".*Kryo.*")) column.put("serializer", "Kryo");
                parts.add(column);
            }
        } else if (kind.equals("AvroSerializer")) {
            addAvroFields(serializer, parts);
        } else if (depth < 10) {
            addNested(serializer, parts, depth);
        }
        Map type = node(name, parts);
        type.put("serializer", serializer.getClass().getName());
        for (String holder : new String[] {"clazz", "type", "enumClass"}) {
            Object named = Reflect.field(serializer, holder);
            if (named instanceof Class) type.put("class", ((Class) named).getName());
        }
        return type;
    }

    private static void addNested(Object serializer, List parts, int depth) throws Throwable {
        Object fields = Reflect.field(serializer, "fields");
        for (Class c = serializer.getClass(); c != Object.class; c = c.getSuperclass()) {
            for (Field field : c.getDeclaredFields()) {
                if (Modifier.isStatic(field.getModifiers()) || Modifier.isTransient(field.getModifiers()) || field.getName().equals("registeredSerializers")) continue;
                field.setAccessible(true);
                Object value = field.get(serializer);
                if (value instanceof TypeSerializer) parts.add(of(value, depth + 1));
                for (int i = 0; value instanceof TypeSerializer[] && i < ((Object[]) value).length; i++) {
                    Map part = of(((Object[]) value)[i], depth + 1);
                    if (!(fields instanceof Field[])) parts.add(part);
                    else if (((Field[]) fields)[i] != null) parts.add(as(((Field[]) fields)[i].getName(), part));
                }
            }
        }
    }

    private static void addAvroFields(Object serializer, List parts) throws Throwable {
        Object schema = Reflect.field(Reflect.field(serializer, "schema"), "schema");
        if (schema == null || !String.valueOf(Reflect.call(schema, "getType")).equals("RECORD")) return;
        for (Object field : (List) Reflect.call(schema, "getFields")) {
            parts.add(as((String) Reflect.call(field, "name"), node((String) Reflect.call(Reflect.call(field, "schema"), "getName"), new ArrayList())));
        }
    }

    private static Map node(String name, List parts) {
        return Answer.object(new Object[] {"name", name, "of", parts});
    }

    private static Map as(String field, Map type) {
        type.put("field", field);
        return type;
    }
}
