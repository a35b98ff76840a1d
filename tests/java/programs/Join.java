import java.io.IOException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.KeyValueTextInputFormat;
import org.apache.hadoop.mapreduce.lib.input.MultipleInputs;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;

/** MultipleInputs, with two formats. */
public class Join extends Program {
  public static class Left extends Mapper<LongWritable, Text, Text, Text> {
    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      context.write(new Text(line.toString().split(" ")[0]), new Text("L" + offset));
    }
  }

  public static class Right extends Mapper<Text, Text, Text, Text> {
    @Override
    protected void map(Text word, Text rest, Context context) throws IOException, InterruptedException {
      context.write(word, new Text("R" + rest.getLength()));
    }
  }

  @Override
  boolean run() throws Exception {
    getConf().set("mapreduce.input.keyvaluelinerecordreader.key.value.separator", " ");
    Job job = job(INPUT, OUTPUT, Text.class, Text.class);
    MultipleInputs.addInputPath(job, new Path(INPUT, "a.txt"), TextInputFormat.class, Left.class);
    MultipleInputs.addInputPath(job, new Path(INPUT, "b.txt"), KeyValueTextInputFormat.class, Right.class);
    job.setReducerClass(Listing.class);
    return job.waitForCompletion(true);
  }
}
