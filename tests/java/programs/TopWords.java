import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;

/** A mapper that sums in memory, and a reducer with a run() of its own that stops early. */
public class TopWords extends Program {
  public static class Summing extends Mapper<LongWritable, Text, LongWritable, Text> {
    private final Map<String, Long> counts = new HashMap<>();

    @Override
    protected void map(LongWritable offset, Text line, Context context) {
      for (String word : line.toString().split(" ")) counts.merge(word, 1L, Long::sum);
    }

    @Override
    protected void cleanup(Context context) throws IOException, InterruptedException {
      for (Map.Entry<String, Long> entry : counts.entrySet())
        context.write(new LongWritable(entry.getValue()), new Text(entry.getKey()));
    }
  }

  public static class FirstTen extends Reducer<LongWritable, Text, LongWritable, Text> {
    @Override
    public void run(Context context) throws IOException, InterruptedException {
      for (int left = 10; left > 0 && context.nextKey(); left--)
        context.write(context.getCurrentKey(), context.getCurrentValue());
    }
  }

  @Override
  boolean run() throws Exception {
    Job job = job(INPUT, OUTPUT, LongWritable.class, Text.class);
    job.setMapperClass(Summing.class);
    job.setSortComparatorClass(LongWritable.DecreasingComparator.class);
    job.setReducerClass(FirstTen.class);
    return job.waitForCompletion(true);
  }
}
