package flinkguard;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.shaded.asm9.org.objectweb.asm.ClassReader;
import org.apache.flink.shaded.asm9.org.objectweb.asm.Opcodes;
import org.apache.flink.shaded.asm9.org.objectweb.asm.tree.AbstractInsnNode;
import org.apache.flink.shaded.asm9.org.objectweb.asm.tree.ClassNode;
import org.apache.flink.shaded.asm9.org.objectweb.asm.tree.FieldNode;
import org.apache.flink.shaded.asm9.org.objectweb.asm.tree.JumpInsnNode;
import org.apache.flink.shaded.asm9.org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.apache.flink.shaded.asm9.org.objectweb.asm.tree.MethodNode;
import org.apache.flink.shaded.asm9.org.objectweb.asm.tree.TableSwitchInsnNode;
import org.apache.flink.shaded.asm9.org.objectweb.asm.tree.TryCatchBlockNode;

/** Reads classes from their files. Reflection will not do: it fails on a class of which any one method names a missing type. */
final class Bytecode {
    private final Map classes = new HashMap();

    /** A method, and the class that declares it. */
    static final class Member {
        final Class owner;
        final MethodNode method;

        Member(Class owner, MethodNode method) {
            this.owner = owner;
            this.method = method;
        }

        boolean is(int access) {
            return (method.access & access) != 0;
        }
    }

    /** Is empty for a class that was generated. */
    private static byte[] bytes(Class type) throws IOException {
        InputStream in = type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class");
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        if (in != null) org.apache.flink.util.IOUtils.copyBytes(in, bytes, true);
        return bytes.toByteArray();
    }

    ClassNode read(Class type) throws IOException {
        if (!classes.containsKey(type)) {
            ClassNode node = new ClassNode();
            byte[] bytes = bytes(type);
            if (bytes.length > 0) {
                bytes[7] = 52; // Flink's copy of ASM refuses a newer Java by its number alone
                new ClassReader(bytes).accept(node, Reflect.isForeign(type) ? ClassReader.SKIP_FRAMES : ClassReader.SKIP_CODE);
            }
            classes.put(type, node);
        }
        return (ClassNode) classes.get(type);
    }

    /** The method that a call on this class runs, else an abstract one, else null. */
    Member resolve(Class type, String name, String descriptor) throws IOException {
        Member found = null;
        List ancestry = Reflect.ancestry(type);
        ancestry.add(Object.class);
        for (Object each : ancestry) {
            for (Object method : read((Class) each).methods) {
                if (!((MethodNode) method).name.equals(name) || !((MethodNode) method).desc.equals(descriptor)) continue;
                found = new Member((Class) each, (MethodNode) method);
                if (!found.is(Opcodes.ACC_ABSTRACT)) return found;
            }
            if (name.startsWith("<")) break; // constructors are not inherited
        }
        return found;
    }

    boolean hasField(Class type, String name, String descriptor) throws IOException {
        for (Object each : Reflect.ancestry(type)) {
            for (Object field : read((Class) each).fields) {
                if (((FieldNode) field).name.equals(name) && ((FieldNode) field).desc.equals(descriptor)) return true;
            }
        }
        return false;
    }

    /** For each instruction, whether every call reaches it that does not throw before. */
    static boolean[] alwaysReached(MethodNode method) {
        boolean[] always = new boolean[method.instructions.size()];
        int joinsAt = 0;
        for (int i = 0; i < always.length; i++) {
            always[i] = i >= joinsAt;
            AbstractInsnNode instruction = method.instructions.get(i);
            int opcode = instruction.getOpcode();
            if ((opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN) || (opcode == Opcodes.ATHROW && always[i])) break;
            List targets = new ArrayList();
            if (instruction instanceof JumpInsnNode) {
                targets.add(((JumpInsnNode) instruction).label);
            } else if (instruction instanceof TableSwitchInsnNode) {
                targets.addAll(((TableSwitchInsnNode) instruction).labels);
                targets.add(((TableSwitchInsnNode) instruction).dflt);
            } else if (instruction instanceof LookupSwitchInsnNode) {
                targets.addAll(((LookupSwitchInsnNode) instruction).labels);
                targets.add(((LookupSwitchInsnNode) instruction).dflt);
            }
            for (Object target : targets) {
                int to = method.instructions.indexOf((AbstractInsnNode) target);
                if (to < i && method.name.equals("run")) return always; // a source leaves its loop only as the job ends
                joinsAt = Math.max(joinsAt, to);
            }
        }
        return always;
    }

    /** Whether the method catches the error that a missing class would raise there, as code for several releases does. */
    static boolean isGuarded(MethodNode method, int at) {
        for (Object each : method.tryCatchBlocks) {
            TryCatchBlockNode block = (TryCatchBlockNode) each;
            if (block.type != null && block.type.matches("java/lang/(Throwable|\\w*Error)")
                    && method.instructions.indexOf(block.start) <= at && at < method.instructions.indexOf(block.end)) return true;
        }
        return false;
    }
}
