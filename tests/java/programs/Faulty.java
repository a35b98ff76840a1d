import java.io.DataInput;
import java.io.DataOutput;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.mapreduce.Reducer;

/** Goes wrong, or shows what a task can see, in the way that the setting `fault` names. */
public class Faulty extends Program {
  static String setInMain;
  static int mapsInThisJvm;
  static final List<long[]> HOARD = new ArrayList<>();

  public static class Unhashed implements WritableComparable<Unhashed> {
    @Override
    public void write(DataOutput out) {}
    @Override
    public void readFields(DataInput in) {}
    @Override
    public int compareTo(Unhashed other) {
      return 0;
    }
  }

  public static class Mapping extends Mapper<LongWritable, Text, Object, Object> {
    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      String fault = context.getConfiguration().get("fault");
      System.out.println("out of " + line);
      System.err.println("err of " + line);
      if (fault.equals("once") && context.getTaskAttemptID().getId() == 0)
        throw new IllegalStateException("not yet");
      if (fault.equals("exit"))
        System.exit(3);
      if (fault.equals("type"))
        context.write(line, offset);
      if (fault.equals("close"))
        FileSystem.get(context.getConfiguration()).close();
      if (fault.equals("child"))
        new ProcessBuilder("sleep", "600." + context.getConfiguration().get("mark")).start();
      while (fault.equals("loop") || fault.equals("child")) mapsInThisJvm++;
      while (fault.equals("heap")) HOARD.add(new long[1 << 16]);
      while (fault.equals("flood")) context.write(line, line);
      for (int step = 0; fault.equals("slow") && step < 25; step++) {
        Thread.sleep(100);
        context.progress();
      }
      String seen = setInMain + " " + mapsInThisJvm++ + " " + System.setProperty("left", "behind") + " "
          + new File("local.txt").exists();
      context.write(fault.equals("hash") ? new Unhashed() : line, new Text(seen));
    }
  }

  public static class Combining extends Reducer<Text, Text, Text, Object> {
    @Override
    protected void reduce(Text key, Iterable<Text> values, Context context)
        throws IOException, InterruptedException {
      context.write(key, NullWritable.get());
    }
  }

  public static class Reducing extends Reducer<Object, Text, Object, Text> {
    @Override
    protected void reduce(Object key, Iterable<Text> values, Context context)
        throws IOException, InterruptedException {
      if (context.getConfiguration().get("fault").equals("reduce"))
        Integer.parseInt(key.toString());
      super.reduce(key, values, context);
    }
  }

  public static class Beyond extends Partitioner<Object, Object> {
    @Override
    public int getPartition(Object key, Object value, int reducers) {
      return reducers;
    }
  }

  @Override
  boolean run() throws Exception {
    String fault = getConf().get("fault");
    setInMain = "set";
    System.setProperty("left", "by main");
    Job job = job(INPUT, OUTPUT,
        fault.equals("hash")      ? Unhashed.class
            : fault.equals("key") ? Means.Sum.class
                                  : Text.class,
        Text.class);
    job.setMapperClass(Mapping.class);
    job.setReducerClass(Reducing.class);
    if (fault.equals("combiner"))
      job.setCombinerClass(Combining.class);
    if (fault.equals("partition"))
      job.setPartitionerClass(Beyond.class);
    boolean hasSucceeded = job.waitForCompletion(true);
    System.out.println("main() goes on");
    return hasSucceeded;
  }
}
