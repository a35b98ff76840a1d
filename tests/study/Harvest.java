import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/** A right program, into which the tests put one mistake at a time. It adds up each orchard's harvests. */
public class Harvest {
  public static class Orchard implements WritableComparable<Orchard> {
    String name = "";

    public Orchard() {}

    Orchard(String name) {
      this.name = name;
    }

    public void write(DataOutput out) throws IOException {
      out.writeUTF(name);
    }

    public void readFields(DataInput in) throws IOException {
      name = in.readUTF();
    }

    public int compareTo(Orchard other) {
      return name.compareTo(other.name);
    }

    public int hashCode() {
      return name.hashCode();
    }

    public String toString() {
      return name;
    }
  }

  public static class Crates implements Writable {
    long count;

    public Crates() {}

    Crates(long count) {
      this.count = count;
    }

    public void write(DataOutput out) throws IOException {
      out.writeLong(count);
    }

    public void readFields(DataInput in) throws IOException {
      count = in.readLong();
    }

    public String toString() {
      return Long.toString(count);
    }
  }

  public static class Picker extends Mapper<LongWritable, Text, Orchard, Crates> {
    public void map(LongWritable offset, Text line, Context to) throws IOException, InterruptedException {
      if (offset.get() == 0 || line.getLength() == 0)
        return;
      String[] fields = line.toString().split(",");
      long count = Long.parseLong(fields[1]);
      if (count >= to.getConfiguration().getInt("least", 0))
        to.write(new Orchard(fields[0]), new Crates(count));
    }
  }

  public static class Packer extends Reducer<Orchard, Crates, Orchard, Crates> {
    public void reduce(Orchard key, Iterable<Crates> all, Context to)
        throws IOException, InterruptedException {
      List<Crates> kept = new ArrayList<>();
      for (Crates crates : all) kept.add(new Crates(crates.count));
      long total = 0;
      for (Crates crates : kept) total += crates.count;
      to.write(key, new Crates(total));
    }
  }

  public static void main(String[] arguments) throws Exception {
    Configuration settings = new Configuration();
    settings.setInt("least", 2);
    Job job = Job.getInstance(settings);
    job.setJarByClass(Harvest.class);
    job.setMapperClass(Picker.class);
    job.setReducerClass(Packer.class);
    job.setOutputKeyClass(Orchard.class);
    job.setOutputValueClass(Crates.class);
    FileInputFormat.addInputPath(job, new Path(arguments[0]));
    FileOutputFormat.setOutputPath(job, new Path(arguments[1]));
    System.exit(job.waitForCompletion(true) ? 0 : 1);
  }
}
