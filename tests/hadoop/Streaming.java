import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.streaming.StreamJob;

/** Has the streaming jar set a job up, from settings such as oracle.mapper. */
final class Streaming {
  private Streaming() {}

  static Job describe(JobConf conf) throws IOException {
    List<String> arguments = new ArrayList<>(List.of("-input", "/unused", "-output", "/unused"));
    for (String option : List.of("mapper", "combiner", "reducer", "partitioner", "cmdenv")) {
      String value = conf.get("oracle.streaming." + option, "");
      if (!value.isEmpty()) {
        arguments.addAll(List.of("-" + option, value));
      }
    }
    // StreamJob starts from the defaults, so only what it changes is taken over.
    JobConf defaults = new JobConf();
    for (Map.Entry<String, String> entry : StreamJob.createJob(arguments.toArray(new String[0]))) {
      boolean isPath = entry.getKey().endsWith("dir") || entry.getKey().endsWith(".jar");
      if (!isPath && !entry.getValue().equals(defaults.getRaw(entry.getKey()))) {
        conf.set(entry.getKey(), entry.getValue());
      }
    }
    conf.setUseNewMapper(false);
    conf.setUseNewReducer(false);
    conf.setInputFormat(OldApi.HintedInput.class);
    // Streaming does this by itself only for TextInputFormat under its own name.
    conf.setBoolean("stream.map.input.ignoreKey", true);
    return Job.getInstance(conf);
  }
}
