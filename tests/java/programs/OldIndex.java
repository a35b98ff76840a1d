import java.io.IOException;
import java.util.Iterator;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.FileInputFormat;
import org.apache.hadoop.mapred.FileOutputFormat;
import org.apache.hadoop.mapred.JobClient;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapReduceBase;
import org.apache.hadoop.mapred.Mapper;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapred.Reducer;
import org.apache.hadoop.mapred.Reporter;

/** The old API: a combiner that also runs in the shuffle, values that are left unread, and close(). */
public class OldIndex extends Program {
  public static class Places extends MapReduceBase implements Mapper<LongWritable, Text, Text, Text> {
    private String file;

    @Override
    public void configure(JobConf conf) {
      file = new Path(conf.get("map.input.file")).getName();
    }

    @Override
    public void map(LongWritable offset, Text line, OutputCollector<Text, Text> output, Reporter reporter)
        throws IOException {
      for (String word : line.toString().split(" "))
        output.collect(new Text(word), new Text(file + ":" + offset));
      reporter.incrCounter("own", "ownLines", 1);
    }
  }

  public static class FirstFew extends MapReduceBase implements Reducer<Text, Text, Text, Text> {
    @Override
    public void reduce(Text word, Iterator<Text> places, OutputCollector<Text, Text> output,
        Reporter reporter) throws IOException {
      for (int left = 5; left > 0 && places.hasNext(); left--) output.collect(word, places.next());
    }
  }

  @Override
  boolean run() throws Exception {
    JobConf conf = new JobConf(getConf(), OldIndex.class);
    conf.setMapperClass(Places.class);
    conf.setCombinerClass(FirstFew.class);
    conf.setReducerClass(FirstFew.class);
    conf.setOutputKeyClass(Text.class);
    FileInputFormat.addInputPath(conf, INPUT);
    FileOutputFormat.setOutputPath(conf, OUTPUT);
    return JobClient.runJob(conf).isSuccessful();
  }
}
