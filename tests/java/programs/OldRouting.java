import java.io.IOException;
import java.util.Iterator;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.mapred.FileOutputFormat;
import org.apache.hadoop.mapred.JobClient;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.KeyValueTextInputFormat;
import org.apache.hadoop.mapred.MapReduceBase;
import org.apache.hadoop.mapred.Mapper;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapred.Partitioner;
import org.apache.hadoop.mapred.Reducer;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapred.TextInputFormat;
import org.apache.hadoop.mapred.lib.IdentityMapper;
import org.apache.hadoop.mapred.lib.MultipleInputs;
import org.apache.hadoop.mapred.lib.MultipleTextOutputFormat;

/** The old API's MultipleInputs, grouping comparator, partitioner and files named by key. */
public class OldRouting extends Program {
  public static class Lengths extends MapReduceBase implements Mapper<LongWritable, Text, Text, Text> {
    @Override
    public void map(LongWritable offset, Text line, OutputCollector<Text, Text> output, Reporter reporter)
        throws IOException {
      output.collect(new Text(line.toString().split(" ")[0]), new Text("length " + line.getLength()));
    }
  }

  public static class ByLength extends WritableComparator implements Partitioner<Text, Text> {
    public ByLength() {
      super(Text.class, true);
    }
    @Override
    @SuppressWarnings("rawtypes")
    public int compare(WritableComparable a, WritableComparable b) {
      return ((Text) a).getLength() - ((Text) b).getLength();
    }
    @Override
    public int getPartition(Text key, Text value, int reducers) {
      return key.getLength() % reducers;
    }
    @Override
    public void configure(JobConf conf) {}
  }

  public static class Keeping extends MapReduceBase implements Reducer<Text, Text, Text, Text> {
    @Override
    public void reduce(Text key, Iterator<Text> values, OutputCollector<Text, Text> output, Reporter reporter)
        throws IOException {
      while (values.hasNext()) output.collect(key, values.next());
    }
  }

  public static class ByKey extends MultipleTextOutputFormat<Text, Text> {
    @Override
    protected String generateFileNameForKeyValue(Text key, Text value, String name) {
      return key.getLength() + "/" + name;
    }
  }

  @Override
  boolean run() throws Exception {
    JobConf conf = new JobConf(getConf(), OldRouting.class);
    conf.set("mapreduce.input.keyvaluelinerecordreader.key.value.separator", " ");
    MultipleInputs.addInputPath(conf, new Path(INPUT, "a.txt"), TextInputFormat.class, Lengths.class);
    MultipleInputs.addInputPath(
        conf, new Path(INPUT, "b.txt"), KeyValueTextInputFormat.class, IdentityMapper.class);
    conf.setOutputValueGroupingComparator(ByLength.class);
    conf.setPartitionerClass(ByLength.class);
    conf.setReducerClass(Keeping.class);
    conf.setOutputKeyClass(Text.class);
    conf.setOutputFormat(ByKey.class);
    FileOutputFormat.setOutputPath(conf, OUTPUT);
    return JobClient.runJob(conf).isSuccessful();
  }
}
