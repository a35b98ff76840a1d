import java.io.IOException;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/** An input format that gives whole files, and an output format that writes a table. */
public class OwnFormats extends Program {
  public static class WholeFiles extends FileInputFormat<Text, BytesWritable> {
    @Override
    protected boolean isSplitable(JobContext job, Path file) {
      return false;
    }

    @Override
    public RecordReader<Text, BytesWritable> createRecordReader(InputSplit split, TaskAttemptContext task) {
      Path file = ((FileSplit) split).getPath();
      byte[] bytes = new byte[(int) ((FileSplit) split).getLength()];
      return new RecordReader<>() {
        private boolean isRead;

        @Override
        public boolean nextKeyValue() throws IOException {
          if (isRead)
            return false;
          try (FSDataInputStream in = file.getFileSystem(task.getConfiguration()).open(file)) {
            in.readFully(bytes);
          }
          return isRead = true;
        }

        @Override
        public void initialize(InputSplit same, TaskAttemptContext too) {}
        @Override
        public Text getCurrentKey() {
          return new Text(file.getName());
        }
        @Override
        public BytesWritable getCurrentValue() {
          return new BytesWritable(bytes);
        }
        @Override
        public float getProgress() {
          return 0;
        }
        @Override
        public void close() {}
      };
    }
  }

  public static class Table extends FileOutputFormat<Text, BytesWritable> {
    @Override
    public RecordWriter<Text, BytesWritable> getRecordWriter(TaskAttemptContext task) throws IOException {
      Path file = getDefaultWorkFile(task, ".csv");
      FSDataOutputStream out = file.getFileSystem(task.getConfiguration()).create(file, false);
      out.writeBytes("file,size,hash\n");
      return new RecordWriter<>() {
        @Override
        public void write(Text name, BytesWritable bytes) throws IOException {
          out.writeBytes(name + "," + bytes.getLength() + "," + bytes.hashCode() + "\n");
        }
        @Override
        public void close(TaskAttemptContext same) throws IOException {
          out.close();
        }
      };
    }
  }

  @Override
  boolean run() throws Exception {
    Job job = job(INPUT, OUTPUT, Text.class, BytesWritable.class);
    job.setInputFormatClass(WholeFiles.class);
    job.setOutputFormatClass(Table.class);
    return job.waitForCompletion(true);
  }
}
