import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.chain.ChainMapper;
import org.apache.hadoop.mapreduce.lib.chain.ChainReducer;
import org.apache.hadoop.mapreduce.lib.input.NLineInputFormat;
import org.apache.hadoop.mapreduce.lib.map.InverseMapper;
import org.apache.hadoop.mapreduce.lib.map.TokenCounterMapper;
import org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer;

/** ChainMapper and ChainReducer, which run on threads of their own, over splits of so many lines. */
public class Chained extends Program {
  @Override
  boolean run() throws Exception {
    Job job = job(INPUT, OUTPUT, IntWritable.class, Text.class);
    job.setInputFormatClass(NLineInputFormat.class);
    NLineInputFormat.setNumLinesPerSplit(job, 300);
    Configuration none = new Configuration(false);
    ChainMapper.addMapper(
        job, Mapper.class, LongWritable.class, Text.class, LongWritable.class, Text.class, none);
    ChainMapper.addMapper(
        job, TokenCounterMapper.class, LongWritable.class, Text.class, Text.class, IntWritable.class, none);
    ChainReducer.setReducer(
        job, IntSumReducer.class, Text.class, IntWritable.class, Text.class, IntWritable.class, none);
    ChainReducer.addMapper(
        job, InverseMapper.class, Text.class, IntWritable.class, IntWritable.class, Text.class, none);
    return job.waitForCompletion(true);
  }
}
