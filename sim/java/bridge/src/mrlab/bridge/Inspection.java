package mrlab.bridge;

import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;

/** Looks at how a job's classes are built, as it is submitted. */
final class Inspection {
  private final JobConf conf;
  private final ProgramLoader loader = Driver.loader;

  Inspection(JobConf conf) {
    this.conf = conf;
  }

  void run(Map<String, String> settings) throws IOException {
    Remarks.forget();
    Set<String> classes = new TreeSet<>();
    for (Map.Entry<String, String> setting : settings.entrySet()) {
      if (!setting.getKey().startsWith("mapred"))
        continue;
      for (String word : setting.getValue().replace(';', ',').split(",")) {
        if (loader.hasLoaded(word))
          classes.add(word);
      }
    }
    try {
      for (String name : classes) inspect(Class.forName(name, false, loader));
      checkHashCode();
      TaskCode code = new TaskCode(loader, classes);
      SettingsWatch.check(conf, code.texts);
      checkStatics(code);
    } catch (ReflectiveOperationException | LinkageError | RuntimeException unloadable) {
      // A task will meet this too, and fail with it.
      return;
    }
  }

  private void inspect(Class<?> type) {
    if (type.getEnclosingClass() != null && !Modifier.isStatic(type.getModifiers()))
      Remarks.tell("inner-class:" + type.getName());
    if (Mapper.class.isAssignableFrom(type))
      checkOverride(type, "map", Object.class, Mapper.Context.class);
    if (Reducer.class.isAssignableFrom(type))
      checkOverride(type, "reduce", Iterable.class, Reducer.Context.class);
  }

  private static void checkOverride(Class<?> type, String name, Class<?> second, Class<?> context) {
    Method nearest = null;
    Class<?> level = type;
    for (; level.getClassLoader() instanceof ProgramLoader; level = level.getSuperclass()) {
      for (Method method : level.getDeclaredMethods()) {
        Class<?>[] parameters = method.getParameterTypes();
        if (method.getName().equals("run")
            || (method.getName().equals(name)
                && Arrays.equals(parameters, new Class<?>[] {Object.class, second, context})))
          return;
        boolean isMeant = method.getName().equalsIgnoreCase(name)
            || (parameters.length >= 3 && parameters[2].getSimpleName().matches("Context|OutputCollector"));
        if (isMeant && !Modifier.isPrivate(method.getModifiers())
            && (nearest == null || method.getName().compareTo(nearest.getName()) < 0))
          nearest = method;
      }
    }
    if (nearest == null || (level != Mapper.class && level != Reducer.class))
      return;
    String parameters = Arrays.stream(nearest.getParameterTypes())
                            .map(Class::getSimpleName)
                            .collect(Collectors.joining(", "));
    Remarks.tell("no-" + name, type.getName(), nearest.getName() + "(" + parameters + ")");
  }

  private void checkHashCode() throws NoSuchMethodException {
    boolean isHashed =
        conf.get(MRJobConfig.PARTITIONER_CLASS_ATTR, conf.get("mapred.partitioner.class", ".HashPartitioner"))
            .endsWith(".HashPartitioner");
    if (conf.getNumReduceTasks() < 2 || !isHashed)
      return;
    Method hashCode = conf.getMapOutputKeyClass().getMethod("hashCode");
    if (hashCode.isSynthetic() || hashCode.getDeclaringClass() == Object.class)
      Remarks.tell("no-hash-code", conf.getMapOutputKeyClass().getName());
  }

  private static Object valueOf(String field, ClassLoader loader) throws ReflectiveOperationException {
    int dot = field.lastIndexOf('.');
    for (Class<?> type = Class.forName(field.substring(0, dot).replace('/', '.'), false, loader);
        type != null; type = type.getSuperclass()) {
      for (Field declared : type.getDeclaredFields()) {
        if (!declared.getName().equals(field.substring(dot + 1)))
          continue;
        declared.setAccessible(true);
        return declared.get(null);
      }
    }
    return null;
  }

  /** A static that tasks only read, and that main()'s side has changed from what a task will find. */
  private void checkStatics(TaskCode code) throws IOException, ReflectiveOperationException {
    TaskCode driver = null;
    for (Map.Entry<String, String> read : code.staticsRead.entrySet()) {
      String field = read.getKey();
      if (code.staticsChanged.contains(field)
          || !loader.hasLoaded(field.substring(0, field.lastIndexOf('.')).replace('/', '.')))
        continue;
      if (driver == null)
        driver = TaskCode.ofProgram(loader, Driver.mainClass);
      if (!driver.staticsChanged.contains(field))
        continue;
      try (ProgramLoader fresh = new ProgramLoader(Driver.classPath, new HashMap<>())) {
        Object here = valueOf(field, loader);
        Object there = valueOf(field, fresh);
        boolean isComparable = here == null || there == null || here instanceof Collection
            || here instanceof Map || here.getClass().isArray() || here instanceof Comparable;
        if (isComparable && !Objects.deepEquals(here, there) && !textOf(here).equals(textOf(there))) {
          Remarks.tell("static-field", field.substring(field.lastIndexOf('/') + 1), textOf(here),
              textOf(there), read.getValue());
        }
      }
    }
  }

  private static String textOf(Object value) {
    String listed = Arrays.deepToString(new Object[] {value});
    return listed.substring(1, listed.length() - 1).replaceAll("@[0-9a-f]+\\b", "");
  }
}
