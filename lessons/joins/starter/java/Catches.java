import java.io.IOException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

public class Catches {
  public static class Tag extends Mapper<LongWritable, Text, Text, Text> {
    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      String[] fields = line.toString().split(",");
      // Add a tag that says which file this is.
      context.write(new Text(fields[0]), new Text(fields[1]));
    }
  }

  public static class Pair extends Reducer<Text, Text, Text, Text> {
    @Override
    protected void reduce(Text boat, Iterable<Text> values, Context context)
        throws IOException, InterruptedException {
      // Write the boat's name with each fish. Hadoop reuses the Text, so keep copies.
    }
  }

  public static void main(String[] arguments) throws Exception {
    Job job = Job.getInstance();
    job.setJarByClass(Catches.class);
    job.setMapperClass(Tag.class);
    job.setReducerClass(Pair.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(Text.class);
    FileInputFormat.addInputPath(job, new Path(arguments[0]));
    FileOutputFormat.setOutputPath(job, new Path(arguments[1]));
    System.exit(job.waitForCompletion(true) ? 0 : 1);
  }
}
