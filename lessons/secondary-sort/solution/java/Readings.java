import java.io.IOException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

public class Readings {
  /** A key is "station,007". With the zeros, days sort rightly as text. */
  static String stationOf(Object key) {
    return key.toString().split(",")[0];
  }

  public static class Parse extends Mapper<LongWritable, Text, Text, Text> {
    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      String[] fields = line.toString().split(",");
      context.write(
          new Text(String.format("%s,%03d", fields[0], Integer.parseInt(fields[1]))), new Text(fields[2]));
    }
  }

  public static class ByStation extends Partitioner<Text, Text> {
    @Override
    public int getPartition(Text key, Text reading, int reducers) {
      return Math.floorMod(stationOf(key).hashCode(), reducers);
    }
  }

  public static class SameStation extends WritableComparator {
    public SameStation() {
      super(Text.class, true);
    }

    @Override
    @SuppressWarnings("rawtypes")
    public int compare(WritableComparable one, WritableComparable other) {
      return stationOf(one).compareTo(stationOf(other));
    }
  }

  public static class Join extends Reducer<Text, Text, Text, Text> {
    @Override
    protected void reduce(Text key, Iterable<Text> readings, Context context)
        throws IOException, InterruptedException {
      StringBuilder all = new StringBuilder();
      for (Text reading : readings) all.append(' ').append(reading);
      context.write(new Text(stationOf(key)), new Text(all.substring(1)));
    }
  }

  public static void main(String[] arguments) throws Exception {
    Job job = Job.getInstance();
    job.setJarByClass(Readings.class);
    job.setMapperClass(Parse.class);
    job.setPartitionerClass(ByStation.class);
    job.setGroupingComparatorClass(SameStation.class);
    job.setReducerClass(Join.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(Text.class);
    FileInputFormat.addInputPath(job, new Path(arguments[0]));
    FileOutputFormat.setOutputPath(job, new Path(arguments[1]));
    System.exit(job.waitForCompletion(true) ? 0 : 1);
  }
}
