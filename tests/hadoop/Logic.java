import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Iterator;
import java.util.StringJoiner;
import java.util.StringTokenizer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.BooleanWritable;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.DoubleWritable;
import org.apache.hadoop.io.FloatWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.VLongWritable;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapred.OutputCollector;

/** The jobs of tests/parity/jobs.cpp, written once for both of Hadoop's APIs. */
final class Logic {
  private final String job;

  Logic(Configuration conf) {
    job = conf.get("oracle.job");
  }

  Class<?> keyClass() {
    return job.equals("lines") ? LongWritable.class : keyOf("").getClass();
  }

  Class<?> valueClass() {
    return switch (job) {
      case "wordcount" -> IntWritable.class;
      case "postings", "lines" -> Text.class;
      default -> LongWritable.class;
    };
  }

  void map(String file, LongWritable offset, Text line, OutputCollector<Writable, Writable> out)
      throws IOException {
    if (job.equals("lines")) {
      out.collect(offset, line);
      return;
    }
    StringTokenizer words = new StringTokenizer(line.toString());
    for (int index = 0; words.hasMoreTokens(); index++) {
      Writable value = switch (job) {
        case "wordcount" -> new IntWritable(1);
        case "postings" -> new Text(file + ":" + (offset.get() + index));
        default -> new LongWritable(offset.get() + index);
      };
      out.collect(keyOf(words.nextToken()), value);
    }
  }

  void reduce(Writable key, Iterator<Writable> values, OutputCollector<Writable, Writable> out)
      throws IOException {
    switch (job) {
      case "wordcount" -> {
        int sum = 0;
        while (values.hasNext()) {
          sum += ((IntWritable) values.next()).get();
        }
        out.collect(key, new IntWritable(sum));
      }
      case "postings" -> {
        StringJoiner joined = new StringJoiner(",", "(", ")");
        values.forEachRemaining(value -> joined.add(value.toString()));
        out.collect(key, new Text(joined.toString()));
      }
      case "lines" -> {
        while (values.hasNext()) {
          out.collect(key, values.next());
        }
      }
      default -> out.collect(key, values.next());
    }
  }

  private Writable keyOf(String word) {
    if (job.equals("wordcount") || job.equals("postings")) {
      return new Text(word);
    }
    byte[] bytes = word.getBytes(StandardCharsets.UTF_8);
    long number = 0;
    for (byte each : bytes) {
      number = number * -131 + each;
    }
    double real = Math.scalb((double) (number % 1000), (int) (number % 3) * 10);
    return switch (job) {
      case "int" -> new IntWritable((int) number);
      case "long" -> new LongWritable(number);
      case "vlong" -> new VLongWritable(number);
      case "float" -> new FloatWritable((float) (number % 1000) / 8);
      case "double" -> new DoubleWritable(real);
      case "boolean" -> new BooleanWritable(number % 2 == 0);
      case "bytes" -> new BytesWritable(bytes);
      default -> NullWritable.get();
    };
  }
}
