package mrlab.bridge;

import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** The changes that are made to classes as they load. */
final class ClassPatches {
  private static final String HASH_FIELD = "mrlab$hash";

  private ClassPatches() {}

  /** Gives a class that would inherit Object's hashCode() one that is as arbitrary, but repeatable. */
  static byte[] withRepeatableHash(byte[] bytes) {
    ClassReader reader = new ClassReader(bytes);
    if (!"java/lang/Object".equals(reader.getSuperName())
        || (reader.getAccess() & Opcodes.ACC_INTERFACE) != 0)
      return bytes;
    ClassWriter writer = new ClassWriter(reader, 0);
    reader.accept(new ClassVisitor(Opcodes.ASM9, writer) {
      private boolean hasHashCode;

      @Override
      public MethodVisitor visitMethod(
          int access, String name, String descriptor, String signature, String[] exceptions) {
        hasHashCode |= name.equals("hashCode") && descriptor.equals("()I");
        return super.visitMethod(access, name, descriptor, signature, exceptions);
      }

      @Override
      public void visitEnd() {
        if (!hasHashCode)
          addHashCode(writer, reader.getClassName());
      }
    }, 0);
    return writer.toByteArray();
  }

  private static void addHashCode(ClassWriter writer, String owner) {
    writer.visitField(
        Opcodes.ACC_PRIVATE | Opcodes.ACC_TRANSIENT | Opcodes.ACC_SYNTHETIC, HASH_FIELD, "I", null, null);
    MethodVisitor method =
        writer.visitMethod(Opcodes.ACC_PUBLIC | Opcodes.ACC_SYNTHETIC, "hashCode", "()I", null, null);
    method.visitVarInsn(Opcodes.ALOAD, 0);
    method.visitInsn(Opcodes.DUP);
    method.visitFieldInsn(Opcodes.GETFIELD, owner, HASH_FIELD, "I");
    method.visitMethodInsn(
        Opcodes.INVOKESTATIC, Type.getInternalName(IdentityHashes.class), "orNew", "(I)I", false);
    method.visitInsn(Opcodes.DUP_X1);
    method.visitFieldInsn(Opcodes.PUTFIELD, owner, HASH_FIELD, "I");
    method.visitInsn(Opcodes.IRETURN);
    method.visitMaxs(3, 1);
  }

  /**
   * Has the class call ReuseWatch before it stores in a collection, SettingsWatch before it makes a Job, and
   * ProgramExit in place of System.exit().
   */
  static byte[] withWatches(byte[] bytes) {
    ClassReader reader = new ClassReader(bytes);
    ClassWriter writer = new ClassWriter(reader, 0);
    reader.accept(new ClassVisitor(Opcodes.ASM9, writer) {
      @Override
      public MethodVisitor visitMethod(
          int access, String name, String descriptor, String signature, String[] exceptions) {
        return new Watching(super.visitMethod(access, name, descriptor, signature, exceptions));
      }
    }, 0);
    try {
      return writer.toByteArray();
    } catch (org.objectweb.asm.MethodTooLargeException full) {
      return bytes;
    }
  }

  private static final class Watching extends MethodVisitor {
    private static final String OBJECT = "Ljava/lang/Object;";

    Watching(MethodVisitor next) {
      super(Opcodes.ASM9, next);
    }

    /** `copies` leave a copy of the call's operands on the stack. */
    private void call(Class<?> watch, String name, int operands, int... copies) {
      for (int opcode : copies) super.visitInsn(opcode);
      super.visitMethodInsn(Opcodes.INVOKESTATIC, Type.getInternalName(watch), name,
          "(" + OBJECT.repeat(operands) + ")V", false);
    }

    @Override
    public void visitMethodInsn(
        int opcode, String owner, String name, String descriptor, boolean isInterface) {
      boolean isCollection = owner.startsWith("java/util/")
          && (opcode == Opcodes.INVOKEVIRTUAL || opcode == Opcodes.INVOKEINTERFACE);
      boolean makesJob = owner.equals("org/apache/hadoop/mapreduce/Job")
          && (name.equals("getInstance") || name.equals("<init>"));
      if (owner.equals("java/lang/System") && name.equals("exit")) {
        owner = Type.getInternalName(ProgramExit.class);
      } else if (isCollection && descriptor.startsWith("(" + OBJECT + ")")
          && (name.startsWith("add") || name.startsWith("offer") || name.equals("push"))) {
        call(ReuseWatch.class, "adding", 2, Opcodes.DUP2);
      } else if (isCollection && descriptor.startsWith("(" + OBJECT + OBJECT + ")") && name.equals("put")) {
        call(ReuseWatch.class, "putting", 3, Opcodes.DUP2_X1, Opcodes.POP2, Opcodes.DUP_X2, Opcodes.DUP_X2,
            Opcodes.POP, Opcodes.DUP2_X1);
      } else if (makesJob && descriptor.startsWith("(Lorg/apache/hadoop/conf/Configuration;)")) {
        call(SettingsWatch.class, "copying", 1, Opcodes.DUP);
      } else if (makesJob
          && descriptor.startsWith("(Lorg/apache/hadoop/conf/Configuration;Ljava/lang/String;)")) {
        call(SettingsWatch.class, "copying", 1, Opcodes.DUP2, Opcodes.POP);
      }
      super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
    }

    @Override
    public void visitMaxs(int stack, int locals) {
      super.visitMaxs(stack + 3, locals);
    }
  }

  /** JobControl waits five real seconds between jobs, and has no setting for it. */
  static byte[] withShortWaits(byte[] bytes) {
    ClassWriter writer = new ClassWriter(0);
    new ClassReader(bytes).accept(new ClassVisitor(Opcodes.ASM9, writer) {
      @Override
      public MethodVisitor visitMethod(
          int access, String name, String descriptor, String signature, String[] exceptions) {
        return new MethodVisitor(
            Opcodes.ASM9, super.visitMethod(access, name, descriptor, signature, exceptions)) {
          @Override
          public void visitLdcInsn(Object value) {
            super.visitLdcInsn(value.equals(5000L) ? Long.valueOf(10) : value);
          }
        };
      }
    }, 0);
    return writer.toByteArray();
  }
}
