import java.io.IOException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

public class Mean {
  /** A value is a sum and a count, with a space between them. */
  public static class Numbers extends Mapper<LongWritable, Text, Text, Text> {
    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      String[] fields = line.toString().split(",");
      context.write(new Text(fields[0]), new Text(fields[1] + " 1"));
    }
  }

  public static class AddUp extends Reducer<Text, Text, Text, Text> {
    @Override
    protected void reduce(Text place, Iterable<Text> parts, Context context)
        throws IOException, InterruptedException {
      double sum = 0;
      long count = 0;
      for (Text part : parts) {
        String[] fields = part.toString().split(" ");
        sum += Double.parseDouble(fields[0]);
        count += Long.parseLong(fields[1]);
      }
      context.write(place, new Text(result(sum, count)));
    }

    String result(double sum, long count) {
      return sum + " " + count;
    }
  }

  public static class Divide extends AddUp {
    @Override
    String result(double sum, long count) {
      return Double.toString(sum / count);
    }
  }

  public static void main(String[] arguments) throws Exception {
    Job job = Job.getInstance();
    job.setJarByClass(Mean.class);
    job.setMapperClass(Numbers.class);
    job.setCombinerClass(AddUp.class);
    job.setReducerClass(Divide.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(Text.class);
    FileInputFormat.addInputPath(job, new Path(arguments[0]));
    FileOutputFormat.setOutputPath(job, new Path(arguments[1]));
    System.exit(job.waitForCompletion(true) ? 0 : 1);
  }
}
