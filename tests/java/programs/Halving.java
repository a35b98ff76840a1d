import java.io.IOException;
import java.io.PrintWriter;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.lib.input.KeyValueTextInputFormat;

/** Loops on a counter, with each round's output renamed to be the next one's input. */
public class Halving extends Program {
  enum Rounds { ownChanged }

  public static class Halve extends Mapper<Text, Text, Text, IntWritable> {
    @Override
    protected void map(Text word, Text count, Context context) throws IOException, InterruptedException {
      int number = Integer.parseInt(count.toString());
      if (number > 50)
        context.getCounter(Rounds.ownChanged).increment(1);
      context.write(word, new IntWritable(number > 50 ? number / 4 : number));
    }
  }

  @Override
  boolean run() throws Exception {
    FileSystem files = FileSystem.get(getConf());
    Path current = new Path("current");
    Job job = Count.counting(this, OUTPUT);
    job.waitForCompletion(true);
    do {
      files.delete(current, true);
      files.rename(OUTPUT, current);
      job = job(current, OUTPUT, Text.class, IntWritable.class);
      job.setInputFormatClass(KeyValueTextInputFormat.class);
      job.setMapperClass(Halve.class);
      if (!job.waitForCompletion(true))
        return false;
    } while (job.getCounters().findCounter(Rounds.ownChanged).getValue() > 0);
    try (PrintWriter summary = new PrintWriter(files.create(new Path(OUTPUT, "summary")))) {
      summary.println(job.getCounters().findCounter(TaskCounter.REDUCE_OUTPUT_RECORDS).getValue());
      for (FileStatus part : files.globStatus(new Path(OUTPUT, "part-*")))
        summary.println(part.getPath() + " " + part.getLen());
    }
    return true;
  }
}
