package mrlab.client;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** One run's visit to a real cluster. Its JVMs and mrlab talk through the files of a local folder. */
final class Visit {
  /** Its message is all that the user needs. */
  static final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    Refusal(String message) {
      super(message);
    }
  }

  interface Step {
    void run() throws Exception;
  }

  /** It is on the class path. */
  static final Path LOCAL = Path.of(System.getProperty("mrlab.visit"));

  private Visit() {}

  /** Ends the JVM if the step fails, and leaves the cause for mrlab. */
  static void attempt(Step step) throws IOException {
    try {
      step.run();
    } catch (Exception error) {
      String cause = error instanceof Refusal ? error.getMessage() : error.toString();
      note("refusal", cause.lines().findFirst().orElse(""));
      System.exit(1);
    }
  }

  static void note(String file, String line) throws IOException {
    Files.write(LOCAL.resolve(file), List.of(line), StandardOpenOption.CREATE, StandardOpenOption.APPEND);
  }

  static List<String> notes(String file) throws IOException {
    return Files.exists(LOCAL.resolve(file)) ? Files.readAllLines(LOCAL.resolve(file)) : List.of();
  }

  /** Hadoop's defaults and the cluster's site files. */
  static Configuration siteConfiguration() {
    HdfsConfiguration.init();
    return new YarnConfiguration(new JobConf());
  }

  /** Every Configuration from now on has these on top of the site's, unless the site's are final. */
  static void override(Configuration settings) throws IOException {
    try (OutputStream file = Files.newOutputStream(LOCAL.resolve("mrlab-overrides.xml"))) {
      settings.writeXml(file);
    }
    Configuration.addDefaultResource("mrlab-overrides.xml");
  }
}
