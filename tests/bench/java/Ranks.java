import java.io.IOException;
import java.util.StringTokenizer;
import org.apache.hadoop.io.DoubleWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;

/** The mappers and reducers of the peer of PageRank, whose ranks have four decimals. */
final class Ranks {
  private static final double DAMPING = 0.85;

  private Ranks() {}

  private static long unitsOf(String rank) {
    return Math.round(Double.parseDouble(rank) * 1e4);
  }

  static class Share extends Mapper<LongWritable, Text, Text, Text> {
    private boolean isRanked;

    @Override
    protected void setup(Context context) {
      isRanked = context.getConfiguration().getInt("pagerank.round", 1) > 1;
    }

    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      String[] page = line.toString().split(isRanked ? "\t" : " ", 2);
      String[] fields = isRanked ? page[1].split(">", 2) : new String[] {"1.0", page[1]};
      context.write(new Text(page[0]), new Text(fields[0] + ">" + fields[1]));
      StringTokenizer links = new StringTokenizer(fields[1]);
      Text share = new Text(Double.toString(unitsOf(fields[0]) / Math.max(links.countTokens(), 1) / 1e4));
      while (links.hasMoreTokens()) context.write(new Text(links.nextToken()), share);
    }
  }

  static class Gather extends Reducer<Text, Text, Text, Text> {
    @Override
    protected void reduce(Text page, Iterable<Text> values, Context context)
        throws IOException, InterruptedException {
      long received = 0;
      String links = ">";
      for (Text value : values) {
        String text = value.toString();
        int arrow = text.indexOf('>');
        if (arrow < 0)
          received += unitsOf(text);
        else
          links = text.substring(arrow);
      }
      context.write(page, new Text(Math.round((1 - DAMPING) * 1e4 + DAMPING * received) / 1e4 + links));
    }
  }

  static class RankFirst extends Mapper<LongWritable, Text, DoubleWritable, Text> {
    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      String[] page = line.toString().split("\t", 2);
      context.write(new DoubleWritable(Double.parseDouble(page[1].split(">", 2)[0])), new Text(page[0]));
    }
  }

  static class HighestFirst extends DoubleWritable.Comparator {
    @Override
    public int compare(byte[] a, int aStart, int aSize, byte[] b, int bStart, int bSize) {
      return super.compare(b, bStart, bSize, a, aStart, aSize);
    }
  }

  static class PageFirst extends Reducer<DoubleWritable, Text, Text, DoubleWritable> {
    @Override
    protected void reduce(DoubleWritable rank, Iterable<Text> pages, Context context)
        throws IOException, InterruptedException {
      for (Text page : pages) context.write(page, rank);
    }
  }
}
