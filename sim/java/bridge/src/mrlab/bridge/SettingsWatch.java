package mrlab.bridge;

import java.util.Map;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;

/** Sees settings made on a Configuration after a Job has copied it. A program's classes call copying(). */
public final class SettingsWatch {
  private static Configuration original;
  private static Map<String, String> copied;
  private static String place;

  private SettingsWatch() {}

  public static synchronized void copying(Object conf) {
    if (!(conf instanceof Configuration given))
      return;
    original = given;
    copied = Shortcuts.changedSettings(given);
    place = Remarks.here();
  }

  /** `texts` are the string constants of the job's tasks. */
  static synchronized void check(Configuration job, Set<String> texts) {
    if (original == null)
      return;
    for (Map.Entry<String, String> setting : Shortcuts.changedSettings(original).entrySet()) {
      String key = setting.getKey();
      boolean isMissed =
          !setting.getValue().equals(copied.get(key)) && !setting.getValue().equals(job.getRaw(key));
      String[] sources = original.getPropertySources(key);
      boolean isByProgram = sources != null && !sources[sources.length - 1].endsWith(".xml");
      if (isMissed && isByProgram
          && (texts.contains(key) || key.startsWith("mapred") || key.startsWith("textinputformat."))) {
        Remarks.tell("late-setting", key, setting.getValue(), place);
      }
    }
  }
}
