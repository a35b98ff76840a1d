import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.mapreduce.Reducer;

/** A key of its own, in which different keys tie, with a partitioner and a grouping comparator. */
public class SecondarySort extends Program {
  public static class Place implements WritableComparable<Place> {
    String word;
    int column;

    @Override
    public void write(DataOutput out) throws IOException {
      out.writeUTF(word);
      out.writeInt(column);
    }
    @Override
    public void readFields(DataInput in) throws IOException {
      word = in.readUTF();
      column = in.readInt();
    }
    @Override
    public int compareTo(Place other) {
      return word.equals(other.word) ? other.column / 2 - column / 2 : word.compareTo(other.word);
    }
    @Override
    public String toString() {
      return word + "@" + column;
    }
  }

  public static class Places extends Mapper<LongWritable, Text, Place, LongWritable> {
    private final Place place = new Place();

    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      place.column = 0;
      for (String word : line.toString().split(" ")) {
        place.word = word;
        context.write(place, offset);
        place.column++;
      }
    }
  }

  public static class ByWord extends Partitioner<Place, Object> {
    @Override
    public int getPartition(Place place, Object value, int reducers) {
      return Math.floorMod(place.word.hashCode(), reducers);
    }
  }

  public static class SameWord extends WritableComparator {
    public SameWord() {
      super(Place.class, true);
    }
    @Override
    @SuppressWarnings("rawtypes")
    public int compare(WritableComparable a, WritableComparable b) {
      return ((Place) a).word.compareTo(((Place) b).word);
    }
  }

  /** The key changes as the values advance. */
  public static class Columns extends Reducer<Place, LongWritable, Text, Text> {
    @Override
    protected void reduce(Place place, Iterable<LongWritable> offsets, Context context)
        throws IOException, InterruptedException {
      StringBuilder all = new StringBuilder();
      for (LongWritable offset : offsets) all.append(place.column).append(':').append(offset).append(' ');
      context.write(new Text(place.word), new Text(all.toString()));
    }
  }

  @Override
  boolean run() throws Exception {
    Job job = job(INPUT, OUTPUT, Place.class, LongWritable.class);
    job.setMapperClass(Places.class);
    job.setPartitionerClass(ByWord.class);
    job.setGroupingComparatorClass(SameWord.class);
    job.setReducerClass(Columns.class);
    return job.waitForCompletion(true);
  }
}
