import java.io.BufferedReader;
import java.io.FileReader;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;

/** Side data from -files, from HDFS and from an archive, and a class from -libjars. */
public class Cached extends Program {
  public static class Filter extends Mapper<LongWritable, Text, Text, IntWritable> {
    private final Set<String> dropped = new HashSet<>();
    private UnaryOperator<String> change;

    @Override
    @SuppressWarnings("unchecked")
    protected void setup(Context context) throws IOException {
      for (String name : List.of("stop.txt", "renamed", "packed/inner.txt")) {
        try (BufferedReader lines = new BufferedReader(new FileReader(name))) {
          dropped.addAll(Arrays.asList(lines.readLine().split(" ")));
        }
      }
      context.getCounter("own", "ownCacheFiles").increment(context.getCacheFiles().length);
      Configuration conf = context.getConfiguration();
      change = (UnaryOperator<String>) org.apache.hadoop.util.ReflectionUtils.newInstance(
          conf.getClassByNameOrNull("Shouting"), conf);
    }

    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      for (String word : line.toString().split(" ")) {
        if (!dropped.contains(word))
          context.write(new Text(change.apply(word)), new IntWritable(1));
      }
    }
  }

  @Override
  boolean run() throws Exception {
    FileSystem files = FileSystem.get(getConf());
    Path archive = files.makeQualified(new Path("words.zip"));
    try (var zip = new java.util.zip.ZipOutputStream(files.create(archive))) {
      zip.putNextEntry(new java.util.zip.ZipEntry("inner.txt"));
      zip.write("w3 w4\n".getBytes(StandardCharsets.UTF_8));
    }
    Job job = Count.counting(this, OUTPUT);
    job.setMapperClass(Filter.class);
    job.addCacheFile(new URI(files.makeQualified(new Path(INPUT, "b.txt")) + "#renamed"));
    job.addCacheArchive(new URI(archive + "#packed"));
    return job.waitForCompletion(true);
  }
}
