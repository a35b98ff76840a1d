import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

public class Catches {
  public static class Tag extends Mapper<LongWritable, Text, Text, Text> {
    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      String[] fields = line.toString().split(",");
      boolean isBoat = ((FileSplit) context.getInputSplit()).getPath().getName().equals("boats.csv");
      context.write(new Text(fields[0]), new Text((isBoat ? "N" : "F") + fields[1]));
    }
  }

  public static class Pair extends Reducer<Text, Text, Text, Text> {
    @Override
    protected void reduce(Text boat, Iterable<Text> values, Context context)
        throws IOException, InterruptedException {
      List<String> names = new ArrayList<>();
      List<String> catches = new ArrayList<>();
      for (Text value : values) (value.charAt(0) == 'N' ? names : catches).add(value.toString().substring(1));
      for (String name : names) {
        for (String fish : catches) context.write(new Text(name), new Text(fish));
      }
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
