package mrlab.bridge;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.hadoop.util.RunJar;

/** Loads a learner's classes. Each attempt has its own, and so its own statics. */
final class ProgramLoader extends URLClassLoader {
  static final String NAME = "program";
  private static final int FIRST_CLASS_VERSION = 44;

  static {
    registerAsParallelCapable();
  }

  private final Map<String, byte[]> patched;

  /** `patched` keeps classes for the next loader of the same path. */
  ProgramLoader(List<String> classPath, Map<String, byte[]> patched) throws IOException {
    super(NAME, new URL[0], ProgramLoader.class.getClassLoader());
    this.patched = patched;
    for (String entry : classPath) addURL(Path.of(entry).toUri().toURL());
  }

  /** The jar and, unpacked into `folder`, its lib/*.jar and classes/, which Hadoop puts on the path too. */
  static List<String> pathOf(Path jar, Path folder) throws IOException {
    List<String> path = new ArrayList<>(List.of(jar.toString()));
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      boolean hasClasses = false;
      for (ZipEntry entry : Collections.list(zip.entries())) {
        String name = entry.getName();
        hasClasses |= name.startsWith("classes/");
        if (name.startsWith("lib/") && name.endsWith(".jar"))
          path.add(folder.resolve(name).toString());
      }
      if (hasClasses)
        path.add(1, folder.resolve("classes").toString());
    }
    if (path.size() > 1) {
      RunJar.unJar(jar.toFile(), Files.createDirectories(folder).toFile(),
          java.util.regex.Pattern.compile("(lib|classes)/.*"));
    }
    return path;
  }

  private static boolean isJobControl(String name) {
    return name.startsWith("org.apache.hadoop.mapre") && name.contains(".jobcontrol.");
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    if (!isJobControl(name))
      return super.loadClass(name, resolve);
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      if (loaded != null)
        return loaded;
      return define(name, ClassPatches.withShortWaits(read(name, getParent().getResource(fileOf(name)))));
    }
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    byte[] bytes = patched.get(name);
    if (bytes == null) {
      bytes = read(name, findResource(fileOf(name)));
      checkVersion(name, bytes);
      bytes = ClassPatches.withWatches(ClassPatches.withRepeatableHash(bytes));
      patched.put(name, bytes);
    }
    return define(name, bytes);
  }

  boolean hasLoaded(String name) {
    return patched.containsKey(name);
  }

  List<String> loadedNames() {
    return List.copyOf(patched.keySet());
  }

  /** Null unless the class is the program's. */
  byte[] bytesOf(String name) {
    try {
      return hasLoaded(name) || getParent().getResource(fileOf(name)) != null
          ? patched.get(name)
          : read(name, findResource(fileOf(name)));
    } catch (ClassNotFoundException absent) {
      return null;
    }
  }

  private Class<?> define(String name, byte[] bytes) {
    java.security.CodeSource source =
        new java.security.CodeSource(getURLs()[0], (java.security.CodeSigner[]) null);
    return defineClass(name, bytes, 0, bytes.length, source);
  }

  private static String fileOf(String name) {
    return name.replace('.', '/') + ".class";
  }

  private static byte[] read(String name, URL file) throws ClassNotFoundException {
    if (file == null)
      throw new ClassNotFoundException(name);
    try (InputStream in = file.openStream()) {
      return in.readAllBytes();
    } catch (IOException error) {
      throw new ClassNotFoundException(name, error);
    }
  }

  private static void checkVersion(String name, byte[] bytes) {
    if (bytes.length < 10 || bytes[0] != (byte) 0xCA)
      throw new ClassFormatError(name + " is not a class file");
    int built = (bytes[7] & 0xFF) - FIRST_CLASS_VERSION;
    int running = Runtime.version().feature();
    if (built <= running)
      return;
    throw new UnsupportedClassVersionError(name + " was compiled for Java " + built + ", and this is Java "
        + running + "; compile it with `javac --release " + running + "` (in Maven, maven.compiler.release)");
  }
}
