import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Paths;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.FileInputFormat;
import org.apache.hadoop.mapred.FileOutputFormat;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.CounterGroup;
import org.apache.hadoop.mapreduce.Job;

/**
 * Runs each folder that it is given as a job on Hadoop's local runner. A folder holds `input/` and `settings`
 * (key=value lines), and gets `hadoop/` (the output) and `counters` (name and value lines; none if the job
 * failed).
 */
public final class Oracle {
  private Oracle() {}

  public static void main(String[] folders) throws Exception {
    JobConf defaults = new JobConf();
    defaults.set("fs.file.impl", BlockFileSystem.Local.class.getName());
    defaults.set("fs.hdfs.impl", BlockFileSystem.class.getName());
    defaults.setBoolean("fs.hdfs.impl.disable.cache", true);
    defaults.set("mapreduce.job.reduce.shuffle.consumer.plugin.class", OrderedShuffle.class.getName());
    defaults.setInt("mapreduce.client.completion.pollinterval", 2);
    defaults.setInt("mapreduce.local.map.tasks.maximum", 1);
    for (String folder : folders) {
      run(new JobConf(defaults), folder);
    }
  }

  private static Job describe(JobConf conf) throws Exception {
    if (conf.get("oracle.job").equals("streaming")) {
      return Streaming.describe(conf);
    }
    return conf.get("oracle.api").equals("old") ? OldApi.describe(conf) : NewApi.describe(conf);
  }

  private static void run(JobConf conf, String folder) throws Exception {
    for (String line : Files.readAllLines(Paths.get(folder, "settings"))) {
      String[] keyAndValue = line.split("=", 2);
      conf.set(keyAndValue[0], keyAndValue[1]);
    }
    conf.set(BlockFileSystem.ROOT, folder);
    conf.set("hadoop.tmp.dir", folder + "/tmp");
    conf.set("mapreduce.jobtracker.staging.root.dir", folder + "/tmp/staging");
    conf.setInt(OldApi.MAP_HINT, conf.getNumMapTasks());
    FileInputFormat.setInputPaths(conf, new Path(BlockFileSystem.HOME + "/input"));
    FileOutputFormat.setOutputPath(conf, new Path(BlockFileSystem.HOME + "/hadoop"));

    Job job = describe(conf);
    boolean succeeded = job.waitForCompletion(false);
    try (PrintWriter out = new PrintWriter(folder + "/counters")) {
      if (!succeeded) {
        return;
      }
      for (CounterGroup group : job.getCounters()) {
        for (Counter counter : group) {
          out.println(counter.getName() + " " + counter.getValue());
        }
      }
    }
  }
}
