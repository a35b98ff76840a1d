import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.objectweb.asm.*;

/** Puts beside the bridge's classes the changed copies of Hadoop's files, which hide the originals. */
public class Prepare {
  private static Path folder;

  public static void main(String[] arguments) throws Exception {
    folder = Path.of(arguments[0]);
    // Every Configuration parses these, and most of their bytes are prose.
    for (String name : new String[] {"core-default.xml", "mapred-default.xml", "yarn-default.xml"}) {
      String xml = new String(original(name), StandardCharsets.UTF_8);
      write(name,
          xml.replaceAll("(?s)<!--.*?-->|<description>.*?</description>", "")
              .replaceAll("(?<=</name>|</value>|property>)\\s+", "")
              .getBytes(StandardCharsets.UTF_8));
    }
    String submitter = "org/apache/hadoop/mapreduce/JobSubmitter.class";
    String shortcuts = "mrlab/bridge/Shortcuts";
    // This one would ask the network.
    redirect(submitter, "getLocalHost", "java/net/InetAddress", "getLoopbackAddress");
    redirect(submitter, "getShuffleSecretKey", shortcuts, "getShuffleSecretKey");
    redirect(submitter, "writeXml", shortcuts, "writeXml");
    redirect("org/apache/hadoop/util/Shell.class", "isSetsidSupported", shortcuts, "isSetsidSupported");
    redirect("org/apache/hadoop/security/UserGroupInformation.class", "createLoginUser", shortcuts,
        "createLoginUser");
    redirect("org/apache/hadoop/io/Text.class", "decode([BII)Ljava/lang/String;", shortcuts, "decode");
    for (String reader : new String[] {"TrackedRecordReader", "NewTrackingRecordReader"}) {
      redirect("org/apache/hadoop/mapred/MapTask$" + reader + ".class", "getBytesRead",
          "org/apache/hadoop/hdfs/DistributedFileSystem", "bytesRead");
    }
  }

  private static byte[] original(String name) throws Exception {
    try (InputStream in = ClassLoader.getSystemResourceAsStream(name)) {
      return in.readAllBytes();
    }
  }

  private static void write(String name, byte[] bytes) throws Exception {
    Files.createDirectories(folder.resolve(name).getParent());
    Files.write(folder.resolve(name), bytes);
  }

  /**
   * Makes the class's calls of `called`, a name with or without its descriptor, go to a static method, whose
   * first argument is any `this`.
   */
  private static void redirect(String name, String called, String newOwner, String newName) throws Exception {
    byte[] before =
        Files.exists(folder.resolve(name)) ? Files.readAllBytes(folder.resolve(name)) : original(name);
    ClassWriter writer = new ClassWriter(0);
    boolean[] wasCalled = {false};
    new ClassReader(before).accept(new ClassVisitor(Opcodes.ASM9, writer) {
      @Override
      public MethodVisitor visitMethod(
          int access, String method, String descriptor, String signature, String[] exceptions) {
        return new MethodVisitor(
            Opcodes.ASM9, super.visitMethod(access, method, descriptor, signature, exceptions)) {
          @Override
          public void visitMethodInsn(
              int opcode, String owner, String callee, String calleeDescriptor, boolean isInterface) {
            boolean isCalled = called.equals(callee) || called.equals(callee + calleeDescriptor);
            wasCalled[0] |= isCalled;
            String newDescriptor = opcode == Opcodes.INVOKESTATIC
                ? calleeDescriptor
                : "(L" + owner + ";" + calleeDescriptor.substring(1);
            if (isCalled)
              super.visitMethodInsn(Opcodes.INVOKESTATIC, newOwner, newName, newDescriptor, false);
            else
              super.visitMethodInsn(opcode, owner, callee, calleeDescriptor, isInterface);
          }
        };
      }
    }, 0);
    if (!wasCalled[0])
      throw new IllegalStateException(name + " no longer calls " + called);
    write(name, writer.toByteArray());
  }
}
