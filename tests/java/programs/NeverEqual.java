import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;

/**
 * A comparator that never answers zero, as many tutorials write it. The setting `tie` is its answer instead.
 */
public class NeverEqual extends Program {
  public static class Lengths extends Mapper<LongWritable, Text, IntWritable, LongWritable> {
    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      for (String word : line.toString().split(" "))
        context.write(new IntWritable(word.hashCode() % 40), offset);
    }
  }

  public static class Decreasing extends IntWritable.Comparator {
    private int tie;

    @Override
    public void setConf(Configuration conf) {
      tie = conf.getInt("tie", 0);
    }

    @Override
    public int compare(byte[] a, int aStart, int aSize, byte[] b, int bStart, int bSize) {
      int order = super.compare(b, bStart, bSize, a, aStart, aSize);
      return order == 0 ? tie : order;
    }
  }

  @Override
  boolean run() throws Exception {
    Job job = job(INPUT, OUTPUT, IntWritable.class, LongWritable.class);
    job.setMapperClass(Lengths.class);
    job.setSortComparatorClass(Decreasing.class);
    job.setReducerClass(Listing.class);
    return job.waitForCompletion(true);
  }
}
