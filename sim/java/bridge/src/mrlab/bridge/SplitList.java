package mrlab.bridge;

import java.io.IOException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.serializer.Deserializer;
import org.apache.hadoop.io.serializer.SerializationFactory;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.JobSubmissionFiles;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.input.CombineFileSplit;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.split.JobSplit.TaskSplitMetaInfo;
import org.apache.hadoop.mapreduce.split.SplitMetaInfoReader;

/**
 * Reads the splits that Hadoop's client has staged, and finds the ranges of HDFS files that they stand for.
 */
final class SplitList {
  /** Their keys are byte offsets. */
  private static final List<String> LINE_FORMATS =
      List.of("TextInputFormat", "NLineInputFormat", "CombineTextInputFormat");

  private final JobConf conf;
  private final JobID job;
  private final Path folder;

  SplitList(JobConf conf, JobID job, Path folder) {
    this.conf = conf;
    this.job = job;
    this.folder = folder;
  }

  void writeTo(Outgoing message) throws IOException {
    FileSystem files = folder.getFileSystem(conf);
    Path file = JobSubmissionFiles.getJobSplitFile(folder);
    message.text(file.toUri().getPath());
    SerializationFactory serializations = new SerializationFactory(conf);
    Class<?> format = conf.getClass(
        conf.getUseNewMapper() ? MRJobConfig.INPUT_FORMAT_CLASS_ATTR : "mapred.input.format.class",
        org.apache.hadoop.mapred.TextInputFormat.class);
    try (FSDataInputStream in = files.open(file)) {
      for (TaskSplitMetaInfo info : SplitMetaInfoReader.readSplitMetaInfo(job, files, conf, folder)) {
        in.seek(info.getStartOffset());
        Deserializer<?> reader = serializations.getDeserializer(conf.getClassByName(Text.readString(in)));
        reader.open(in);
        Object split = reader.deserialize(null);
        message.number(info.getStartOffset())
            .number(in.getPos() - info.getStartOffset())
            .texts(Arrays.asList(info.getLocations()));
        describe(split, format, message);
      }
    } catch (ReflectiveOperationException error) {
      throw new IOException("cannot read the job's splits", error);
    }
  }

  private static Object ask(Object split, String getter) throws ReflectiveOperationException {
    Method method = split.getClass().getMethod(getter);
    method.setAccessible(true);
    return method.invoke(split);
  }

  private static boolean readsLines(Class<?> format) {
    while (format != null && !format.getName().startsWith("org.apache.hadoop.mapre"))
      format = format.getSuperclass();
    return format != null && LINE_FORMATS.contains(format.getSimpleName());
  }

  private static void describe(Object split, Class<?> format, Outgoing message)
      throws ReflectiveOperationException {
    // MultipleInputs wraps each split in a class that is not public.
    if (split.getClass().getName().matches("org\\.apache\\.hadoop\\..*\\.TaggedInputSplit")) {
      describe(ask(split, "getInputSplit"), (Class<?>) ask(split, "getInputFormatClass"), message);
      return;
    }
    message.flag(readsLines(format)).text(split.getClass().getSimpleName());
    if (split instanceof FileSplit one) {
      range(message.number(1), one.getPath(), one.getStart(), one.getLength());
    } else if (split instanceof org.apache.hadoop.mapred.FileSplit one) {
      range(message.number(1), one.getPath(), one.getStart(), one.getLength());
    } else if (split instanceof CombineFileSplit many) {
      message.number(many.getNumPaths());
      for (int index = 0; index < many.getNumPaths(); index++)
        range(message, many.getPath(index), many.getOffset(index), many.getLength(index));
    } else {
      message.number(0);
    }
  }

  private static void range(Outgoing message, Path file, long start, long length) {
    message.flag(!"file".equals(file.toUri().getScheme()))
        .text(file.toUri().getPath())
        .number(start)
        .number(length);
  }
}
