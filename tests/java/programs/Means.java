import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.MarkableIterator;
import org.apache.hadoop.mapreduce.Reducer;

/**
 * A value of its own through a combiner; a reducer that reads its values twice, and keeps the reused object.
 */
public class Means extends Program {
  public static class Sum implements Writable {
    double total;
    long count;

    @Override
    public void write(DataOutput out) throws IOException {
      out.writeDouble(total);
      out.writeLong(count);
    }
    @Override
    public void readFields(DataInput in) throws IOException {
      total = in.readDouble();
      count = in.readLong();
    }
    @Override
    public String toString() {
      return total + "/" + count;
    }
  }

  public static class Lengths extends Mapper<LongWritable, Text, Text, Sum> {
    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      Sum one = new Sum();
      one.total = line.getLength() / 7.0;
      one.count = 1;
      for (String word : line.toString().split(" ")) context.write(new Text(word), one);
    }
  }

  public static class Adding extends Reducer<Text, Sum, Text, Sum> {
    @Override
    protected void reduce(Text word, Iterable<Sum> parts, Context context)
        throws IOException, InterruptedException {
      Sum sum = new Sum();
      for (Sum part : parts) {
        sum.total += part.total;
        sum.count += part.count;
      }
      context.write(word, sum);
    }
  }

  public static class Twice extends Reducer<Text, Sum, Text, Text> {
    @Override
    protected void reduce(Text word, Iterable<Sum> parts, Context context)
        throws IOException, InterruptedException {
      MarkableIterator<Sum> values = new MarkableIterator<>(parts.iterator());
      values.mark();
      List<Sum> kept = new ArrayList<>();
      while (values.hasNext()) kept.add(values.next());
      String reused = kept.toString();
      values.reset();
      context.write(word, new Text(reused + " " + values.next()));
    }
  }

  @Override
  boolean run() throws Exception {
    Job job = job(INPUT, OUTPUT, Text.class, Sum.class);
    job.setMapperClass(Lengths.class);
    job.setCombinerClass(Adding.class);
    job.setReducerClass(Twice.class);
    return job.waitForCompletion(true);
  }
}
