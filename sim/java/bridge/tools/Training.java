import java.io.IOException;
import java.util.StringTokenizer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.JobClient;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.reduce.LongSumReducer;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/** Does what most programs do, so that make-archive can see which classes that loads. */
public class Training extends Configured implements Tool {
  public static class Words extends Mapper<LongWritable, Text, Text, LongWritable> {
    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      for (String word : line.toString().split("\\s+")) context.write(new Text(word), new LongWritable(1));
      context.getCounter("Training", String.format("%d", 1)).increment(new StringTokenizer("").countTokens());
    }
  }

  @Override
  public int run(String[] arguments) throws Exception {
    try (FSDataOutputStream out = FileSystem.get(getConf()).create(new Path("in/words"))) {
      out.writeBytes("one two\ntwo\n");
    }
    Job job = Job.getInstance(getConf());
    job.setJarByClass(Training.class);
    job.setMapperClass(Words.class);
    job.setCombinerClass(LongSumReducer.class);
    job.setReducerClass(LongSumReducer.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(LongWritable.class);
    job.setSortComparatorClass(org.apache.hadoop.mapreduce.lib.partition.KeyFieldBasedComparator.class);
    FileInputFormat.addInputPath(job, new Path("in"));
    FileOutputFormat.setOutputPath(job, new Path("new"));
    if (!job.waitForCompletion(true))
      return 1;

    JobConf old = new JobConf(getConf(), Training.class);
    old.setCombinerClass(org.apache.hadoop.mapred.lib.IdentityReducer.class);
    org.apache.hadoop.mapred.FileInputFormat.addInputPath(old, new Path("in"));
    org.apache.hadoop.mapred.FileOutputFormat.setOutputPath(old, new Path("old"));
    JobClient.runJob(old);
    return 0;
  }

  public static void main(String[] arguments) throws Exception {
    System.exit(ToolRunner.run(new Configuration(), new Training(), arguments));
  }
}
