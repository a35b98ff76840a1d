import java.net.URI;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileContext;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;

/** What course programs do: they name their own cluster, upload their input and print their output. */
public class Habits extends Program {
  @Override
  @SuppressWarnings("deprecation")
  boolean run() throws Exception {
    Configuration conf = getConf();
    conf.set("fs.default.name", "hdfs://master:9000");
    conf.set("fs.hdfs.impl", "org.apache.hadoop.hdfs.DistributedFileSystem");
    conf.set("mapreduce.framework.name", conf.get("framework"));
    conf.set("yarn.resourcemanager.address", "master:8032");
    FileSystem files = FileSystem.get(URI.create("hdfs://192.0.2.1:8020"), conf, "hadoop");
    files.delete(OUTPUT, true);
    files.copyFromLocalFile(new Path("local.txt"), new Path("/habits/words.txt"));
    try (FSDataOutputStream more = files.append(new Path("/habits/words.txt"))) {
      more.writeBytes("appended\n");
    }
    files.create(new Path("/habits/_never-closed")).writeBytes("kept\n");
    Job job = Count.counting(this, OUTPUT);
    FileInputFormat.setInputPaths(job, "hdfs://localhost:9000/habits");
    if (!job.waitForCompletion(true))
      return false;
    IOUtils.copyBytes(
        FileContext.getFileContext(conf).open(files.makeQualified(new Path(OUTPUT, "part-r-00000"))),
        System.out, 4096, false);
    org.apache.log4j.Logger.getLogger(Habits.class).info("logged");
    files.close();
    return true;
  }
}
