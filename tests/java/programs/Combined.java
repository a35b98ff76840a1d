import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.input.CombineTextInputFormat;

/** One map for several files. */
public class Combined extends Program {
  @Override
  boolean run() throws Exception {
    Job job = Count.counting(this, OUTPUT);
    job.setInputFormatClass(CombineTextInputFormat.class);
    return job.waitForCompletion(true);
  }
}
