package flinkguard;

import java.io.IOException;
import java.lang.invoke.SerializedLambda;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.shaded.asm9.org.objectweb.asm.Handle;
import org.apache.flink.shaded.asm9.org.objectweb.asm.Opcodes;
import org.apache.flink.shaded.asm9.org.objectweb.asm.Type;
import org.apache.flink.shaded.asm9.org.objectweb.asm.tree.AbstractInsnNode;
import org.apache.flink.shaded.asm9.org.objectweb.asm.tree.FieldInsnNode;
import org.apache.flink.shaded.asm9.org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.apache.flink.shaded.asm9.org.objectweb.asm.tree.LdcInsnNode;
import org.apache.flink.shaded.asm9.org.objectweb.asm.tree.LineNumberNode;
import org.apache.flink.shaded.asm9.org.objectweb.asm.tree.MethodInsnNode;
import org.apache.flink.shaded.asm9.org.objectweb.asm.tree.MethodNode;
import org.apache.flink.shaded.asm9.org.objectweb.asm.tree.TypeInsnNode;

/**
 * Finds the classes, methods and fields that an operator will need and that are not there, without running it.
 *
 * <p>It follows calls from the methods that Flink calls. A finding is sure only if no branch leads around it, since sound
 * libraries name many classes that they never load. Behind a branch, only a missing part of Flink is reported.
 */
final class Linkage {
    /** Flink calls these of any part that has them, as it starts or with the first record or checkpoint. */
    private static final String ALWAYS_CALLED = "open|initializeState|snapshotState|createReader|createCommitter|start|run|map|flatMap|filter|reduce"
            + "|process|processElement[12]?|invoke|asyncInvoke|write|getKey|(de)?serialize|(create|restore)(Enumerator|Writer)";
    /** Flink is handed these by a source or sink, and goes on to call them. */
    private static final String HANDED_TO_FLINK = "SourceReader|SplitEnumerator|SplitReader|SinkWriter|Committer";
    /** Formats and connectors are optional, so sound code may name one that it never uses. */
    private static final String IN_EVERY_FLINK = "org\\.apache\\.flink\\.(api|core|configuration|metrics|runtime|shaded|streaming\\.(api|runtime|util)|table|types|util)\\..*";
    private static final int MOST_METHODS = 3000, MOST_BRANCHES = 3;

    private final ClassLoader loader;
    private final Bytecode code = new Bytecode();
    private final Set seen = new HashSet();
    private final ArrayDeque sure = new ArrayDeque(), unsure = new ArrayDeque();
    private List findings;
    private boolean restoring;

    private static final class Call {
        Bytecode.Member target;
        /** The class of the object that it is called on, if that is known. */
        Class self;
        /** How many branches lie on the way here. */
        int branches;
    }

    Linkage(ClassLoader loader) {
        this.loader = loader;
    }

    List check(Parts parts, boolean restoring) throws Throwable {
        findings = new ArrayList();
        this.restoring = restoring;
        for (Object part : parts.objects) {
            if (!Reflect.isForeign(part.getClass())) continue;
            if (!part.getClass().getName().contains("$$Lambda")) {
                enter(part.getClass(), 0);
            } else if (part instanceof java.io.Serializable && Reflect.is(part.getClass(), "Function")) {
                SerializedLambda lambda = (SerializedLambda) Reflect.call(part, "writeReplace");
                call(lambda.getImplClass(), lambda.getImplMethodName(), lambda.getImplMethodSignature(), true, null, 0, null);
            }
        }
        for (int n = 0; n < MOST_METHODS && !(sure.isEmpty() && unsure.isEmpty()); n++) follow((Call) (sure.isEmpty() ? unsure : sure).poll());
        sure.clear();
        unsure.clear();
        return findings;
    }

    /** Whether a text is a literal in the code of one of the parts. A field or method of that name does not count. */
    static boolean mentions(Parts parts, String text) throws IOException {
        Bytecode code = new Bytecode();
        Set classes = new HashSet();
        for (Object part : parts.objects) classes.addAll(Reflect.ancestry(part.getClass()));
        for (Object type : classes) {
            if (!Reflect.isForeign((Class) type)) continue;
            for (Object method : code.read((Class) type).methods) {
                for (AbstractInsnNode instruction : ((MethodNode) method).instructions.toArray()) {
                    if (instruction instanceof LdcInsnNode && text.equals(((LdcInsnNode) instruction).cst)) return true;
                }
            }
        }
        return false;
    }

    /** Follows the methods by which a class takes the place of one of Flink's. */
    private void enter(Class type, int branches) throws IOException {
        if (!seen.add(type.getName() + (branches == 0))) return;
        Map overrides = new HashMap(), lacking = new HashMap();
        for (Object parent : Reflect.ancestry(type)) {
            if (Reflect.isJava((Class) parent) || Reflect.isForeign((Class) parent)) continue;
            for (Object each : code.read((Class) parent).methods) {
                MethodNode method = (MethodNode) each;
                if (method.name.startsWith("<") || (method.access & (Opcodes.ACC_STATIC | Opcodes.ACC_PRIVATE)) != 0) continue;
                Bytecode.Member own = code.resolve(type, method.name, method.desc);
                if (own.is(Opcodes.ACC_ABSTRACT)) lacking.put(method.name, ((Class) parent).getName());
                if (own.is(Opcodes.ACC_ABSTRACT) || !Reflect.isForeign(own.owner)) continue;
                if (!overrides.containsKey(method.name)) overrides.put(method.name, new HashMap());
                // Overloads that differ only in what they return are one method and its bridges.
                ((Map) overrides.get(method.name)).put(method.desc.substring(0, method.desc.indexOf(')')), own);
            }
        }
        for (Object name : overrides.keySet()) {
            Map overloads = (Map) overrides.get(name);
            boolean twoWay = ((String) name).endsWith("serialize") && overrides.containsKey("serialize") && overrides.containsKey("deserialize");
            for (Object own : overloads.values()) add((Bytecode.Member) own, type, branches + (isCalled((String) name) && overloads.size() == 1 && !twoWay ? 0 : 1));
        }
        for (Object name : lacking.keySet()) {
            if (overrides.containsKey(name) || !isCalled((String) name) || code.read(type).name == null) continue;
            report("implementation", lacking.get(name) + "." + name, branches, type.getName());
        }
    }

    private boolean isCalled(String name) {
        return name.matches(ALWAYS_CALLED) && !name.matches((restoring ? "create" : "restore") + "(Enumerator|Writer)");
    }

    private void add(Bytecode.Member target, Class self, int branches) {
        if (target == null || branches > MOST_BRANCHES || !Reflect.isForeign(target.owner)) return;
        if (!seen.add(target.owner.getName() + "." + target.method.name + target.method.desc + self + (branches == 0))) return;
        Call call = new Call();
        call.target = target;
        call.self = self;
        call.branches = branches;
        (branches == 0 ? sure : unsure).add(call);
    }

    private void follow(Call from) throws IOException {
        MethodNode method = from.target.method;
        boolean[] always = Bytecode.alwaysReached(method);
        String frame = from.target.owner.getName() + "." + method.name, at = frame;
        for (int i = 0; i < always.length; i++) {
            AbstractInsnNode instruction = method.instructions.get(i);
            if (instruction instanceof LineNumberNode) at = frame + "(" + code.read(from.target.owner).sourceFile + ":" + ((LineNumberNode) instruction).line + ")";
            int opcode = instruction.getOpcode(), branches = from.branches + (always[i] ? 0 : 1);
            if (opcode < 0 || Bytecode.isGuarded(method, i)) continue;
            if (instruction instanceof MethodInsnNode) {
                MethodInsnNode call = (MethodInsnNode) instruction;
                call(call.owner, call.name, call.desc, opcode == Opcodes.INVOKESTATIC || opcode == Opcodes.INVOKESPECIAL, from.self, branches, at);
            } else if (instruction instanceof FieldInsnNode) {
                FieldInsnNode field = (FieldInsnNode) instruction;
                Class owner = load(field.owner, branches, at);
                if (owner == null || Reflect.isJava(owner)) continue;
                if (!code.hasField(owner, field.name, field.desc)) report("field", owner.getName() + "." + field.name, branches, at);
                if (opcode == Opcodes.GETSTATIC) add(code.resolve(owner, "<clinit>", "()V"), null, branches);
            } else if (opcode == Opcodes.NEW) {
                Class made = load(((TypeInsnNode) instruction).desc, branches, at);
                if (made != null && Reflect.isForeign(made) && Reflect.is(made, HANDED_TO_FLINK)) enter(made, branches);
            } else if (instruction instanceof LdcInsnNode && ((LdcInsnNode) instruction).cst instanceof Type) {
                Type constant = (Type) ((LdcInsnNode) instruction).cst;
                if (constant.getSort() == Type.OBJECT) load(constant.getInternalName(), branches, at);
            } else if (instruction instanceof InvokeDynamicInsnNode) {
                for (Object argument : ((InvokeDynamicInsnNode) instruction).bsmArgs) {
                    if (!(argument instanceof Handle) || ((Handle) argument).getTag() < Opcodes.H_INVOKEVIRTUAL) continue;
                    call(((Handle) argument).getOwner(), ((Handle) argument).getName(), ((Handle) argument).getDesc(), true, from.self, branches + 1, at);
                }
            }
        }
    }

    /** A call is exact if no subclass can take it over. */
    private void call(String ownerName, String name, String descriptor, boolean exact, Class self, int branches, String at) throws IOException {
        Class owner = load(ownerName, branches, at);
        if (owner == null || Reflect.isJava(owner)) return;
        Bytecode.Member target = code.resolve(owner, name, descriptor);
        if (target == null) {
            if (code.read(owner).name != null) report("method", owner.getName() + "." + name, branches, at);
            return;
        }
        boolean onSelf = self != null && !owner.isInterface() && owner.isAssignableFrom(self);
        if (exact || target.is(Opcodes.ACC_FINAL | Opcodes.ACC_PRIVATE) || java.lang.reflect.Modifier.isFinal(owner.getModifiers())) {
            add(target, onSelf ? self : name.equals("<init>") ? owner : null, branches);
            if (name.equals("<init>") || target.is(Opcodes.ACC_STATIC)) add(code.resolve(target.owner, "<clinit>", "()V"), null, branches);
        } else if (onSelf) {
            add(code.resolve(self, name, descriptor), self, branches);
        } else {
            add(target, null, branches + 1);
        }
    }

    private Class load(String internalName, int branches, String at) {
        if (internalName.startsWith("[") || internalName.startsWith("java/")) return null;
        String name = internalName.replace('/', '.');
        // Behind a branch, other libraries are not looked into.
        if (branches > 0 && !name.startsWith("org.apache.flink.") && !(at != null && at.startsWith(name.replaceFirst("^((\\w+\\.){0,3}).*", "$1")))) return null;
        try {
            return Class.forName(name, false, loader);
        } catch (ClassNotFoundException missing) {
            report("class", name, branches, at);
        } catch (NoClassDefFoundError itsParentIsMissing) {
            report("class", String.valueOf(itsParentIsMissing.getMessage()).replace('/', '.'), branches, at);
        } catch (LinkageError mayBeThisJava) {
            return null;
        }
        return null;
    }

    private void report(String what, String name, int branches, String at) {
        if ((branches > 0 && !name.matches(IN_EVERY_FLINK)) || !seen.add(name + " is missing" + (branches == 0))) return;
        findings.add(Answer.object(new Object[] {"kind", "missing", "what", what, "name", name, "at", at, "sure", Boolean.valueOf(branches == 0)}));
    }
}
