package mrlab.bridge;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import javax.tools.*;

/** Compiles sources into a jar. Its arguments are the jar, the class path and the sources. */
public final class Compiler {
  private Compiler() {}

  public static void main(String[] arguments) throws IOException {
    JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    if (javac == null) {
      System.err.println("this Java has no compiler; install a JDK (on Debian, default-jdk-headless)");
      System.exit(1);
    }
    List<JavaFileObject> sources = new ArrayList<>();
    for (String name : List.of(arguments).subList(2, arguments.length)) sources.add(new Source(name));
    Map<String, ByteArrayOutputStream> classes = new TreeMap<>();
    // Inline concatenation spares each attempt the linking of call sites.
    List<String> options = List.of("-cp", arguments[1], "-sourcepath", "", "-g", "-nowarn", "-proc:none",
        "-Xmaxerrs", "5", "-XDsuppressNotes", "-XDstringConcat=inline");
    boolean isCompiled = Boolean.getBoolean("mrlab.prefers.java8")
        && compilesForJava8(javac, inMemory(javac, classes), options, sources);
    if (!isCompiled && !javac.getTask(null, inMemory(javac, classes), null, options, null, sources).call())
      System.exit(1);
    try (ZipOutputStream jar = new ZipOutputStream(Files.newOutputStream(Path.of(arguments[0])))) {
      for (Map.Entry<String, ByteArrayOutputStream> entry : classes.entrySet()) {
        jar.putNextEntry(new ZipEntry(entry.getKey()));
        entry.getValue().writeTo(jar);
      }
    }
  }

  private static boolean compilesForJava8(
      JavaCompiler javac, JavaFileManager files, List<String> options, List<JavaFileObject> sources) {
    List<String> older = new ArrayList<>(options);
    older.addAll(List.of("--release", "8"));
    return javac.getTask(null, files, unheard -> {}, older, null, sources).call();
  }

  /** Forgets the classes of an earlier try. */
  private static JavaFileManager inMemory(JavaCompiler javac, Map<String, ByteArrayOutputStream> classes) {
    classes.clear();
    return new ForwardingJavaFileManager<JavaFileManager>(
        javac.getStandardFileManager(null, null, StandardCharsets.UTF_8)) {
      @Override
      public JavaFileObject getJavaFileForOutput(
          Location location, String name, JavaFileObject.Kind kind, FileObject source) {
        return new SimpleJavaFileObject(URI.create("class:///"), kind) {
          @Override
          public OutputStream openOutputStream() {
            return classes.computeIfAbsent(
                name.replace('.', '/') + ".class", file -> new ByteArrayOutputStream());
          }
        };
      }
    };
  }

  /** May have a byte order mark, and any name: browsers save "WordCount (1).java". */
  private static final class Source extends SimpleJavaFileObject {
    private final String name;

    Source(String name) {
      super(Path.of(name).toUri(), Kind.SOURCE);
      this.name = name;
    }

    @Override
    public String getName() {
      return name;
    }

    @Override
    public boolean isNameCompatible(String className, Kind kind) {
      return !className.endsWith("-info") || super.isNameCompatible(className, kind);
    }

    @Override
    public CharSequence getCharContent(boolean ignoreErrors) throws IOException {
      String text = Files.readString(Path.of(name));
      return text.startsWith("\uFEFF") ? text.substring(1) : text;
    }
  }
}
