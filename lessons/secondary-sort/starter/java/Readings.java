import java.io.IOException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

public class Readings {
  public static class Parse extends Mapper<LongWritable, Text, Text, Text> {
    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      String[] fields = line.toString().split(",");
      // The day belongs in the key.
      context.write(new Text(fields[0]), new Text(fields[2]));
    }
  }

  public static class Join extends Reducer<Text, Text, Text, Text> {
    @Override
    protected void reduce(Text key, Iterable<Text> readings, Context context)
        throws IOException, InterruptedException {
      StringBuilder all = new StringBuilder();
      for (Text reading : readings) all.append(' ').append(reading);
      context.write(key, new Text(all.substring(1)));
    }
  }

  public static void main(String[] arguments) throws Exception {
    Job job = Job.getInstance();
    job.setJarByClass(Readings.class);
    job.setMapperClass(Parse.class);
    job.setReducerClass(Join.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(Text.class);
    FileInputFormat.addInputPath(job, new Path(arguments[0]));
    FileOutputFormat.setOutputPath(job, new Path(arguments[1]));
    System.exit(job.waitForCompletion(true) ? 0 : 1);
  }
}
