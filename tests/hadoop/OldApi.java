import java.io.IOException;
import java.util.Iterator;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapred.InputSplit;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapReduceBase;
import org.apache.hadoop.mapred.Mapper;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapred.Reducer;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapred.TextInputFormat;
import org.apache.hadoop.mapreduce.Job;

/** Runs a Logic through org.apache.hadoop.mapred. */
final class OldApi {
  static final String MAP_HINT = "oracle.map.hint";

  private OldApi() {}

  static Job describe(JobConf conf) throws IOException {
    conf.setUseNewMapper(false);
    conf.setUseNewReducer(false);
    conf.setInputFormat(HintedInput.class);
    conf.setMapperClass(Functions.class);
    conf.setReducerClass(Functions.class);
    if (conf.getBoolean("oracle.combiner", false)) {
      conf.setCombinerClass(Functions.class);
    }
    conf.setOutputKeyClass(new Logic(conf).keyClass());
    conf.setOutputValueClass(new Logic(conf).valueClass());
    return Job.getInstance(conf);
  }

  /** The local runner forces the number of maps asked for to one. A cluster does not. */
  static final class HintedInput extends TextInputFormat {
    @Override
    public InputSplit[] getSplits(JobConf conf, int forcedHint) throws IOException {
      return super.getSplits(conf, conf.getInt(MAP_HINT, forcedHint));
    }
  }

  static final class Functions
      extends MapReduceBase implements Mapper<LongWritable, Text, Writable, Writable>,
                                       Reducer<Writable, Writable, Writable, Writable> {
    private Logic logic;
    private String file;

    @Override
    public void configure(JobConf conf) {
      logic = new Logic(conf);
      file = new Path(conf.get("mapreduce.map.input.file", "none")).getName();
    }

    @Override
    public void map(LongWritable offset, Text line, OutputCollector<Writable, Writable> out,
        Reporter reporter) throws IOException {
      logic.map(file, offset, line, out);
    }

    @Override
    public void reduce(Writable key, Iterator<Writable> values, OutputCollector<Writable, Writable> out,
        Reporter reporter) throws IOException {
      logic.reduce(key, values, out);
    }
  }
}
