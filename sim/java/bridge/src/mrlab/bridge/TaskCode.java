package mrlab.bridge;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.objectweb.asm.*;

/** What a job's tasks can reach in the program's own classes. A field is named "owner.name". */
final class TaskCode {
  /** Each with a place that reads it. */
  final Map<String, String> staticsRead = new TreeMap<>();
  final Set<String> staticsChanged = new HashSet<>();
  final Set<String> texts = new HashSet<>();

  private final ProgramLoader loader;
  private final Set<String> seen = new HashSet<>();
  private final Deque<String[]> waiting = new ArrayDeque<>();

  /** Tasks may call any method of an object of these classes. */
  TaskCode(ProgramLoader loader, Iterable<String> classes) {
    this(loader, classes, false);
  }

  /** The same for what main() can reach. */
  static TaskCode ofProgram(ProgramLoader loader, String mainClass) {
    return new TaskCode(loader, Set.of(mainClass), true);
  }

  private TaskCode(ProgramLoader loader, Iterable<String> classes, boolean isProgram) {
    this.loader = loader;
    for (String name : classes) {
      reach(name.replace('.', '/'), isProgram ? "main" : null);
    }
    // A program may make its Tool by reflection.
    if (isProgram)
      for (String name : loader.loadedNames()) reach(name.replace('.', '/'), "run");
    while (!waiting.isEmpty()) read(waiting.peek()[0], waiting.poll()[1]);
  }

  private void reach(String owner, String method) {
    if (!owner.startsWith("java/") && seen.add(owner + "." + method))
      waiting.add(new String[] {owner, method});
  }

  private void read(String owner, String wanted) {
    byte[] bytes = loader.bytesOf(owner.replace('/', '.'));
    if (bytes == null)
      return;
    ClassReader reader = new ClassReader(bytes);
    reach(reader.getSuperName(), wanted);
    reader.accept(new ClassVisitor(Opcodes.ASM9) {
      private String file;

      @Override
      public void visitSource(String source, String debug) {
        file = source;
      }

      @Override
      public MethodVisitor visitMethod(
          int access, String name, String descriptor, String signature, String[] exceptions) {
        // One class may be both the Tool and the mapper.
        boolean isOfObject = (access & (Opcodes.ACC_STATIC | Opcodes.ACC_PRIVATE)) == 0
            && !descriptor.equals("([Ljava/lang/String;)I");
        return (wanted == null ? isOfObject : wanted.equals(name))
            ? new MethodReader(owner.replace('/', '.') + "." + name + "(" + file + ":")
            : null;
      }
    }, ClassReader.SKIP_FRAMES);
  }

  private final class MethodReader extends MethodVisitor {
    private final String placeStart;
    private final Set<String> read = new HashSet<>();
    private boolean fillsSomething;
    private int line;

    MethodReader(String placeStart) {
      super(Opcodes.ASM9);
      this.placeStart = placeStart;
    }

    @Override
    public void visitLineNumber(int number, Label start) {
      line = number;
    }
    @Override
    public void visitLdcInsn(Object value) {
      if (value instanceof String text)
        texts.add(text);
    }
    @Override
    public void visitTypeInsn(int opcode, String type) {
      if (opcode == Opcodes.NEW)
        reach(type, null);
    }
    @Override
    public void visitInsn(int opcode) {
      fillsSomething |= opcode >= Opcodes.IASTORE && opcode <= Opcodes.SASTORE;
    }

    @Override
    public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
      if (opcode == Opcodes.PUTSTATIC)
        staticsChanged.add(owner + "." + name);
      if (opcode != Opcodes.GETSTATIC || owner.startsWith("java/"))
        return;
      staticsRead.putIfAbsent(owner + "." + name, placeStart + line + ")");
      if (descriptor.startsWith("Ljava/util/") || descriptor.startsWith("["))
        read.add(owner + "." + name);
    }

    @Override
    public void visitMethodInsn(
        int opcode, String owner, String name, String descriptor, boolean isInterface) {
      fillsSomething |=
          owner.startsWith("java/util/") && name.matches("(add|put|load|merge|compute|offer|push).*");
      reach(owner, name);
    }

    @Override
    public void visitInvokeDynamicInsn(
        String name, String descriptor, Handle bootstrap, Object... arguments) {
      for (Object argument : arguments) {
        if (argument instanceof Handle method)
          reach(method.getOwner(), method.getName());
      }
    }

    @Override
    public void visitEnd() {
      if (fillsSomething)
        staticsChanged.addAll(read);
    }
  }
}
