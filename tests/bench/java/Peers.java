import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.DoubleWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.map.RegexMapper;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer;
import org.apache.hadoop.mapreduce.lib.reduce.LongSumReducer;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/** mrlab's C++ jobs as Hadoop programs, for the benchmark: Peers JOB [generic options] INPUT OUTPUT. */
@SuppressWarnings("rawtypes")
public final class Peers extends Configured implements Tool {
  private Peers() {}

  private Job job(String input, String output, Class<? extends Mapper> mapper, Class<?> keys, Class<?> values,
      Class<? extends Reducer> reducer) throws IOException {
    Job job = Job.getInstance(getConf());
    job.setJarByClass(Peers.class);
    FileInputFormat.addInputPath(job, new Path(input));
    FileOutputFormat.setOutputPath(job, new Path(output));
    job.setMapperClass(mapper);
    job.setOutputKeyClass(keys);
    job.setOutputValueClass(values);
    job.setReducerClass(reducer);
    return job;
  }

  private static Job combined(Job job, Class<? extends Reducer> combiner) {
    if (job.getConfiguration().getBoolean("combiner", true))
      job.setCombinerClass(combiner);
    return job;
  }

  private static Job finished(Job job) throws Exception {
    if (!job.waitForCompletion(true))
      throw new IOException("the job failed");
    return job;
  }

  private Job count(String input, String output) throws IOException {
    return combined(
        job(input, output, TextJobs.Split.class, Text.class, IntWritable.class, IntSumReducer.class),
        IntSumReducer.class);
  }

  private Job grep(String input, String output) throws Exception {
    String counts = output + "-counts";
    finished(
        combined(job(input, counts, RegexMapper.class, Text.class, LongWritable.class, LongSumReducer.class),
            LongSumReducer.class));
    Job job = job(counts, output, TextJobs.CountFirst.class, LongWritable.class, Text.class, Reducer.class);
    job.setSortComparatorClass(LongWritable.DecreasingComparator.class);
    return job;
  }

  private Job top(String input, String output) throws Exception {
    finished(count(input, output + "-counts"));
    return job(output + "-counts", output, TextJobs.KeepBest.class, Text.class, LongWritable.class,
        TextJobs.KeepBestOfAll.class);
  }

  private Job secondarySort(String input, String output) throws IOException {
    Job job = job(input, output, TableJobs.NumberInKey.class, TableJobs.Reading.class, LongWritable.class,
        TableJobs.ListNumbers.class);
    job.setGroupingComparatorClass(TableJobs.SameName.class);
    return job;
  }

  private Job pageRank(String input, String output) throws Exception {
    String ranks = input;
    for (int round = 1; round <= getConf().getInt("pagerank.rounds", 10); round++) {
      getConf().setInt("pagerank.round", round);
      String next = output + "-" + round;
      finished(job(ranks, next, Ranks.Share.class, Text.class, Text.class, Ranks.Gather.class));
      ranks = next;
    }
    Job job =
        job(ranks, output, Ranks.RankFirst.class, DoubleWritable.class, Text.class, Ranks.PageFirst.class);
    job.setSortComparatorClass(Ranks.HighestFirst.class);
    return job;
  }

  /** Runs all of a chain's jobs but the last. */
  private Job lastJob(String name, String in, String out) throws Exception {
    if (name.equals("wordcount"))
      return count(in, out);
    if (name.equals("grep"))
      return grep(in, out);
    if (name.equals("top-n"))
      return top(in, out);
    if (name.equals("secondary-sort"))
      return secondarySort(in, out);
    if (name.equals("pagerank"))
      return pageRank(in, out);
    if (name.equals("sort"))
      return job(in, out, TextJobs.LineAsKey.class, Text.class, NullWritable.class, Reducer.class);
    if (name.equals("anagrams"))
      return job(in, out, TextJobs.SortLetters.class, Text.class, Text.class, TextJobs.ListWords.class);
    if (name.equals("join"))
      return job(in, out, TableJobs.Tag.class, Text.class, Text.class, TableJobs.PairUp.class);
    if (name.equals("mean")) {
      return combined(
          job(in, out, TableJobs.SumAndCount.class, Text.class, Text.class, TableJobs.Divide.class),
          TableJobs.AddUp.class);
    }
    if (name.equals("inverted-index")) {
      return combined(
          job(in, out, TextJobs.WordAndFile.class, Text.class, Text.class, TextJobs.ListFiles.class),
          TextJobs.DropRepeats.class);
    }
    throw new IllegalArgumentException("there is no job " + name);
  }

  @Override
  public int run(String[] folders) throws Exception {
    finished(lastJob(getConf().get("peer"), folders[0], folders[1]));
    return 0;
  }

  public static void main(String[] arguments) throws Exception {
    String[] rest = Arrays.copyOf(arguments, arguments.length);
    rest[0] = "-Dpeer=" + arguments[0];
    System.exit(ToolRunner.run(new Peers(), rest));
  }
}
