import java.io.IOException;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Partitioner;

/** A partitioner that looks at the value, so that one key goes to several reducers. */
public class ByValue extends Program {
  public static class Offsets extends Mapper<LongWritable, Text, Text, LongWritable> {
    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      for (String word : line.toString().split(" ")) context.write(new Text(word), offset);
    }
  }

  public static class ByOffset extends Partitioner<Text, LongWritable> {
    @Override
    public int getPartition(Text word, LongWritable offset, int reducers) {
      return (int) (offset.get() % reducers);
    }
  }

  @Override
  boolean run() throws Exception {
    Job job = job(INPUT, OUTPUT, Text.class, LongWritable.class);
    job.setMapperClass(Offsets.class);
    job.setPartitionerClass(ByOffset.class);
    job.setReducerClass(Listing.class);
    return job.waitForCompletion(true);
  }
}
