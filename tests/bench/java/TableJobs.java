import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.apache.hadoop.io.DoubleWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;

/** The mappers and reducers of the peers that read lines of "name,value". */
final class TableJobs {
  private TableJobs() {}

  static class SumAndCount extends Mapper<LongWritable, Text, Text, Text> {
    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      String[] fields = line.toString().split(",");
      context.write(new Text(fields[0]), new Text(fields[1] + "/1"));
    }
  }

  private static final class Total {
    double sum;
    long count;

    Total(Iterable<Text> parts) {
      for (Text part : parts) {
        String[] fields = part.toString().split("/");
        sum += Double.parseDouble(fields[0]);
        count += Long.parseLong(fields[1]);
      }
    }
  }

  static class AddUp extends Reducer<Text, Text, Text, Text> {
    @Override
    protected void reduce(Text name, Iterable<Text> parts, Context context)
        throws IOException, InterruptedException {
      Total total = new Total(parts);
      context.write(name, new Text(total.sum + "/" + total.count));
    }
  }

  static class Divide extends Reducer<Text, Text, Text, DoubleWritable> {
    @Override
    protected void reduce(Text name, Iterable<Text> parts, Context context)
        throws IOException, InterruptedException {
      Total total = new Total(parts);
      context.write(name, new DoubleWritable(total.sum / total.count));
    }
  }

  static class Reading implements WritableComparable<Reading> {
    String name;
    long number;

    @Override
    public void write(DataOutput out) throws IOException {
      out.writeUTF(name);
      out.writeLong(number);
    }
    @Override
    public void readFields(DataInput in) throws IOException {
      name = in.readUTF();
      number = in.readLong();
    }
    @Override
    public int compareTo(Reading other) {
      return name.equals(other.name) ? Long.compare(other.number, number) : name.compareTo(other.name);
    }
    @Override
    public String toString() {
      return name + "," + number;
    }
  }

  static class SameName extends WritableComparator {
    SameName() {
      super(Reading.class, true);
    }
    @Override
    @SuppressWarnings("rawtypes")
    public int compare(WritableComparable a, WritableComparable b) {
      return ((Reading) a).name.compareTo(((Reading) b).name);
    }
  }

  static class NumberInKey extends Mapper<LongWritable, Text, Reading, LongWritable> {
    private final Reading reading = new Reading();

    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      String[] fields = line.toString().split(",");
      reading.name = fields[0];
      reading.number = Long.parseLong(fields[1]);
      context.write(reading, new LongWritable(reading.number));
    }
  }

  static class ListNumbers extends Reducer<Reading, LongWritable, Text, Text> {
    @Override
    protected void reduce(Reading reading, Iterable<LongWritable> numbers, Context context)
        throws IOException, InterruptedException {
      StringJoiner list = new StringJoiner(" ");
      for (LongWritable number : numbers) list.add(number.toString());
      context.write(new Text(reading.name), new Text(list.toString()));
    }
  }

  static class Tag extends Mapper<LongWritable, Text, Text, Text> {
    private String tag;

    @Override
    protected void setup(Context context) {
      tag = ((FileSplit) context.getInputSplit()).getPath().getName().startsWith("boats") ? "L:" : "R:";
    }

    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      String[] fields = line.toString().split(",", 2);
      context.write(new Text(fields[0]), new Text(tag + fields[1]));
    }
  }

  static class PairUp extends Reducer<Text, Text, Text, Text> {
    @Override
    protected void reduce(Text id, Iterable<Text> rows, Context context)
        throws IOException, InterruptedException {
      List<String> left = new ArrayList<>();
      List<String> right = new ArrayList<>();
      for (Text row : rows) (row.charAt(0) == 'L' ? left : right).add(row.toString().substring(2));
      for (String a : left) {
        for (String b : right) context.write(id, new Text(a + "," + b));
      }
    }
  }
}
