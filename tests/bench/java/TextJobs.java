import java.io.IOException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.StringTokenizer;
import java.util.TreeSet;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskInputOutputContext;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;

/** The mappers and reducers of the peers that read prose. */
final class TextJobs {
  private TextJobs() {}

  static class Split extends Mapper<LongWritable, Text, Text, IntWritable> {
    private final Text word = new Text();
    private final IntWritable one = new IntWritable(1);

    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      for (StringTokenizer words = new StringTokenizer(line.toString()); words.hasMoreTokens();) {
        word.set(words.nextToken());
        context.write(word, one);
      }
    }
  }

  static class CountFirst extends Mapper<LongWritable, Text, LongWritable, Text> {
    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      String[] fields = line.toString().split("\t");
      context.write(new LongWritable(Long.parseLong(fields[1])), new Text(fields[0]));
    }
  }

  static class LineAsKey extends Mapper<LongWritable, Text, Text, NullWritable> {
    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      context.write(line, NullWritable.get());
    }
  }

  static class WordAndFile extends Mapper<LongWritable, Text, Text, Text> {
    private final Text word = new Text();
    private final Text file = new Text();

    @Override
    protected void setup(Context context) {
      file.set(((FileSplit) context.getInputSplit()).getPath().getName());
    }

    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      for (StringTokenizer words = new StringTokenizer(line.toString()); words.hasMoreTokens();) {
        word.set(words.nextToken());
        context.write(word, file);
      }
    }
  }

  static class DropRepeats extends Reducer<Text, Text, Text, Text> {
    @Override
    protected void reduce(Text word, Iterable<Text> files, Context context)
        throws IOException, InterruptedException {
      Set<String> seen = new HashSet<>();
      for (Text file : files) {
        if (seen.add(file.toString()))
          context.write(word, file);
      }
    }
  }

  private static Text joined(String separator, Iterable<Text> values) {
    Set<String> sorted = new TreeSet<>();
    for (Text value : values) sorted.add(value.toString());
    return new Text(String.join(separator, sorted));
  }

  static class ListFiles extends Reducer<Text, Text, Text, Text> {
    @Override
    protected void reduce(Text word, Iterable<Text> files, Context context)
        throws IOException, InterruptedException {
      context.write(word, joined(",", files));
    }
  }

  static class SortLetters extends Mapper<LongWritable, Text, Text, Text> {
    private final Text key = new Text();
    private final Text value = new Text();

    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      for (StringTokenizer words = new StringTokenizer(line.toString()); words.hasMoreTokens();) {
        String word = words.nextToken();
        if (word.equals("the"))
          continue;
        char[] letters = word.toCharArray();
        Arrays.sort(letters);
        key.set(new String(letters));
        value.set(word);
        context.write(key, value);
      }
    }
  }

  static class ListWords extends Reducer<Text, Text, Text, Text> {
    @Override
    protected void reduce(Text letters, Iterable<Text> words, Context context)
        throws IOException, InterruptedException {
      context.write(letters, joined(" ", words));
    }
  }

  static class Leaders {
    private final TreeSet<Map.Entry<String, Long>> best = new TreeSet<>(
        Map.Entry.<String, Long>comparingByValue(Comparator.reverseOrder()).thenComparing(Map.Entry::getKey));

    void offer(String word, long count) {
      best.add(Map.entry(word, count));
      if (best.size() > 3)
        best.pollLast();
    }

    void writeTo(TaskInputOutputContext<?, ?, Text, LongWritable> context)
        throws IOException, InterruptedException {
      for (Map.Entry<String, Long> entry : best)
        context.write(new Text(entry.getKey()), new LongWritable(entry.getValue()));
    }
  }

  static class KeepBest extends Mapper<LongWritable, Text, Text, LongWritable> {
    private final Leaders leaders = new Leaders();

    @Override
    protected void map(LongWritable offset, Text line, Context context) {
      String[] fields = line.toString().split("\t");
      leaders.offer(fields[0], Long.parseLong(fields[1]));
    }

    @Override
    protected void cleanup(Context context) throws IOException, InterruptedException {
      leaders.writeTo(context);
    }
  }

  static class KeepBestOfAll extends Reducer<Text, LongWritable, Text, LongWritable> {
    private final Leaders leaders = new Leaders();

    @Override
    protected void reduce(Text word, Iterable<LongWritable> counts, Context context) {
      leaders.offer(word.toString(), counts.iterator().next().get());
    }

    @Override
    protected void cleanup(Context context) throws IOException, InterruptedException {
      leaders.writeTo(context);
    }
  }
}
