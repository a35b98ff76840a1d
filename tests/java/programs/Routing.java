import java.io.IOException;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.output.LazyOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.MultipleOutputs;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;

/** MultipleOutputs, with folders and counters, and no empty part files. */
public class Routing extends Program {
  enum Words { ownRare, ownCommon, ownNever }

  public static class ByCount extends Reducer<Text, IntWritable, Text, IntWritable> {
    private MultipleOutputs<Text, IntWritable> outputs;

    @Override
    protected void setup(Context context) {
      outputs = new MultipleOutputs<>(context);
      context.getCounter(Words.ownNever);
    }

    @Override
    protected void reduce(Text word, Iterable<IntWritable> counts, Context context)
        throws IOException, InterruptedException {
      IntWritable sum = new IntWritable();
      for (IntWritable count : counts) sum.set(sum.get() + count.get());
      context.getCounter(sum.get() < 5 ? Words.ownRare : Words.ownCommon).increment(1);
      if (sum.get() < 5)
        outputs.write("rare", word, sum);
      else if (sum.get() < 50)
        outputs.write(word, sum, "by-length/" + word.getLength() + "/part");
      else
        outputs.write(word, sum, "common");
    }

    @Override
    protected void cleanup(Context context) throws IOException, InterruptedException {
      outputs.close();
    }
  }

  @Override
  boolean run() throws Exception {
    Job job = Count.counting(this, OUTPUT);
    job.setReducerClass(ByCount.class);
    LazyOutputFormat.setOutputFormatClass(job, TextOutputFormat.class);
    MultipleOutputs.addNamedOutput(job, "rare", TextOutputFormat.class, Text.class, IntWritable.class);
    MultipleOutputs.setCountersEnabled(job, true);
    return job.waitForCompletion(true);
  }
}
