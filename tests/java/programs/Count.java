import java.io.IOException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.map.TokenCounterMapper;
import org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer;

/** Hadoop's own mapper and reducer, with a combiner. */
public class Count extends Program {
  static Job counting(Program program, Path output) throws IOException {
    Job job = program.job(INPUT, output, Text.class, IntWritable.class);
    job.setMapperClass(TokenCounterMapper.class);
    job.setCombinerClass(IntSumReducer.class);
    job.setReducerClass(IntSumReducer.class);
    return job;
  }

  @Override
  boolean run() throws Exception {
    return counting(this, OUTPUT).waitForCompletion(true);
  }
}
