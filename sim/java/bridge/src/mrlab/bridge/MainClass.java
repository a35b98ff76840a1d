package mrlab.bridge;

import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.Manifest;

/** Finds the main() to run. */
public final class MainClass {
  /** Its message is all that the user needs. */
  public static final class NotFound extends Exception {
    private static final long serialVersionUID = 1;

    NotFound(String message) {
      super(message);
    }
  }

  private static final int MOST_LISTED = 20;

  private final ClassLoader loader;
  private final String jar;
  private final String shownName;

  public MainClass(ClassLoader loader, String jar, String shownName) {
    this.loader = loader;
    this.jar = jar;
    this.shownName = shownName;
  }

  /** As `hadoop jar` does: the manifest's class, or else the first argument, which is then removed. */
  public Method fromCommandLine(List<String> arguments, boolean mayBeLeftOut) throws IOException, NotFound {
    if (fromManifest() != null)
      return named(fromManifest());
    if (!mayBeLeftOut && arguments.isEmpty())
      throw notFound("name the main class after the jar");
    if (mayBeLeftOut && (arguments.isEmpty() || !looksLikeClass(arguments.get(0))))
      return only();
    return named(arguments.remove(0));
  }

  private Method only() throws IOException, NotFound {
    List<String> all = all();
    if (all.size() != 1)
      throw notFound("name the main class");
    return named(all.get(0));
  }

  public Method named(String name) throws IOException, NotFound {
    Method main = find(name.replace('/', '.'));
    if (main == null)
      throw notFound("java.lang.ClassNotFoundException: there is no class " + name + " with a main()");
    main.setAccessible(true);
    return main;
  }

  // A class without its package, or in the wrong case, is a mistake to point out and not a path.
  private boolean looksLikeClass(String word) throws IOException {
    for (String name : all()) {
      if (name.equals(word) || name.endsWith("." + word)
          || (Character.isUpperCase(word.isEmpty() ? ' ' : word.charAt(0)) && name.equalsIgnoreCase(word)))
        return true;
    }
    return false;
  }

  private String fromManifest() throws IOException {
    if (jar.isEmpty())
      return null;
    try (JarFile file = new JarFile(jar)) {
      Manifest manifest = file.getManifest();
      return manifest == null ? null : manifest.getMainAttributes().getValue("Main-Class");
    }
  }

  private Method find(String name) {
    try {
      Method main = Class.forName(name, false, loader).getMethod("main", String[].class);
      return Modifier.isStatic(main.getModifiers()) ? main : null;
    } catch (ClassNotFoundException | NoSuchMethodException absent) {
      return null;
    }
  }

  private List<String> all() throws IOException {
    List<String> names = new ArrayList<>();
    if (jar.isEmpty())
      return names;
    try (JarFile file = new JarFile(jar)) {
      for (JarEntry entry : Collections.list(file.entries())) {
        if (!entry.getName().endsWith(".class") || entry.getName().startsWith("org/apache/hadoop/shaded/"))
          continue;
        String name = entry.getName().substring(0, entry.getName().lastIndexOf('.')).replace('/', '.');
        try {
          Method main = find(name);
          if (main != null && main.getDeclaringClass().getName().equals(name))
            names.add(name);
        } catch (UnsupportedClassVersionError tooNew) {
          throw tooNew;
        } catch (LinkageError unusable) {
          continue;
        }
      }
    }
    Collections.sort(names);
    return names;
  }

  private NotFound notFound(String problem) throws IOException {
    if (jar.isEmpty())
      return new NotFound(problem + " on HADOOP_CLASSPATH");
    List<String> all = all();
    if (all.isEmpty()) {
      return new NotFound(problem + "; " + shownName
          + " has no class with a main(). A class's folder within a jar must match its package");
    }
    String listed = String.join(", ", all.subList(0, Math.min(all.size(), MOST_LISTED)));
    return new NotFound(
        problem + "; " + shownName + " has " + listed + (all.size() > MOST_LISTED ? " and more" : ""));
  }
}
