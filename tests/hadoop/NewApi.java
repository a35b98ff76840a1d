import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskInputOutputContext;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;

/** Runs a Logic through org.apache.hadoop.mapreduce. */
final class NewApi {
  private NewApi() {}

  static Job describe(Configuration conf) throws IOException {
    Job job = Job.getInstance(conf);
    job.setMapperClass(Map.class);
    job.setReducerClass(Reduce.class);
    if (conf.getBoolean("oracle.combiner", false)) {
      job.setCombinerClass(Reduce.class);
    }
    job.setOutputKeyClass(new Logic(conf).keyClass());
    job.setOutputValueClass(new Logic(conf).valueClass());
    return job;
  }

  private static OutputCollector<Writable, Writable> collector(
      TaskInputOutputContext<?, ?, Writable, Writable> context) {
    return (key, value) -> {
      try {
        context.write(key, value);
      } catch (InterruptedException e) {
        throw new IOException(e);
      }
    };
  }

  static final class Map extends Mapper<LongWritable, Text, Writable, Writable> {
    @Override
    public void run(Context context) throws IOException, InterruptedException {
      Logic logic = new Logic(context.getConfiguration());
      String file = ((FileSplit) context.getInputSplit()).getPath().getName();
      while (context.nextKeyValue()) {
        logic.map(file, context.getCurrentKey(), context.getCurrentValue(), collector(context));
      }
    }
  }

  static final class Reduce extends Reducer<Writable, Writable, Writable, Writable> {
    @Override
    public void run(Context context) throws IOException, InterruptedException {
      Logic logic = new Logic(context.getConfiguration());
      while (context.nextKey()) {
        logic.reduce(context.getCurrentKey(), context.getValues().iterator(), collector(context));
      }
    }
  }
}
