import java.io.IOException;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/** No reducer; output from setup() and cleanup(); and a task that reads and writes HDFS by itself. */
public class MapOnly extends Program {
  public static class Short extends Mapper<LongWritable, Text, Text, NullWritable> {
    private long longest;

    @Override
    protected void setup(Context context) throws IOException, InterruptedException {
      FSDataInputStream in = FileSystem.get(context.getConfiguration()).open(new Path(INPUT, "b.txt"));
      in.seek(7);
      context.write(new Text("byte " + in.read() + " for " + context.getTaskAttemptID().getTaskID().getId()),
          NullWritable.get());
      in.close();
    }

    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      longest = Math.max(longest, line.getLength());
      if (line.getLength() < 20)
        context.write(line, NullWritable.get());
    }

    @Override
    protected void cleanup(Context context) throws IOException, InterruptedException {
      context.write(new Text("longest " + longest), NullWritable.get());
      Path note = FileOutputFormat.getPathForWorkFile(context, "note", ".txt");
      try (FSDataOutputStream out = note.getFileSystem(context.getConfiguration()).create(note)) {
        out.writeUTF(context.getInputSplit().toString());
      }
    }
  }

  @Override
  boolean run() throws Exception {
    Job job = job(INPUT, OUTPUT, Text.class, NullWritable.class);
    job.setMapperClass(Short.class);
    job.setNumReduceTasks(0);
    return job.waitForCompletion(true);
  }
}
