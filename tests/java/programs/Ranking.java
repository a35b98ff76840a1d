import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.compress.GzipCodec;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.input.SequenceFileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.SequenceFileOutputFormat;
import org.apache.hadoop.mapreduce.lib.partition.InputSampler;
import org.apache.hadoop.mapreduce.lib.partition.TotalOrderPartitioner;

/** Two jobs, with a SequenceFile between them and a total order that is sampled from it. */
public class Ranking extends Program {
  @Override
  boolean run() throws Exception {
    Path counts = new Path("counts");
    Job count = Count.counting(this, counts);
    count.setOutputFormatClass(SequenceFileOutputFormat.class);
    if (!count.waitForCompletion(true))
      return false;

    Job sort = job(counts, OUTPUT, Text.class, IntWritable.class);
    sort.setInputFormatClass(SequenceFileInputFormat.class);
    sort.setNumReduceTasks(3);
    sort.setPartitionerClass(TotalOrderPartitioner.class);
    TotalOrderPartitioner.setPartitionFile(sort.getConfiguration(), new Path("cuts"));
    InputSampler.writePartitionFile(sort, new InputSampler.IntervalSampler<Text, IntWritable>(0.1));
    FileOutputFormat.setOutputCompressorClass(sort, GzipCodec.class);
    FileOutputFormat.setCompressOutput(sort, true);
    return sort.waitForCompletion(true) && FileSystem.get(getConf()).delete(counts, true);
  }
}
