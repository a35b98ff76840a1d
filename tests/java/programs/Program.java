import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/**
 * Every test program reads `input` and leaves its results in `output`, or in the two folders that it is
 * given.
 */
public abstract class Program extends Configured implements Tool {
  static final Path INPUT = new Path("input");
  static final Path OUTPUT = new Path("output");

  private Map<Path, Path> given = Map.of();

  abstract boolean run() throws Exception;

  @Override
  public int run(String[] folders) throws Exception {
    if (folders.length == 2)
      given = Map.of(INPUT, new Path(folders[0]), OUTPUT, new Path(folders[1]));
    return run() ? 0 : 1;
  }

  Job job(Path input, Path output, Class<?> keys, Class<?> values) throws IOException {
    Job job = Job.getInstance(getConf(), getClass().getName());
    job.setJarByClass(getClass());
    job.setOutputKeyClass(keys);
    job.setOutputValueClass(values);
    FileInputFormat.addInputPath(job, given.getOrDefault(input, input));
    FileOutputFormat.setOutputPath(job, given.getOrDefault(output, output));
    return job;
  }

  /** Shows the order of a key's values. */
  public static class Listing extends Reducer<Object, Object, Object, Text> {
    @Override
    protected void reduce(Object key, Iterable<Object> values, Context context)
        throws IOException, InterruptedException {
      StringBuilder all = new StringBuilder();
      for (Object value : values) all.append(value).append(' ');
      context.write(key, new Text(all.toString()));
    }
  }

  /** The first argument names the program. */
  public static void main(String[] arguments) throws Exception {
    Tool program = (Tool) Class.forName(arguments[0]).getDeclaredConstructor().newInstance();
    System.exit(ToolRunner.run(program, Arrays.copyOfRange(arguments, 1, arguments.length)));
  }
}
