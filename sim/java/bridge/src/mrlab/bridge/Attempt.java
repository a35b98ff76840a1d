package mrlab.bridge;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.mapred.BridgedTasks;
import org.apache.hadoop.mapred.Counters;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.TaskAttemptID;
import org.apache.hadoop.mapreduce.*;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormatCounter;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormatCounter;
import org.apache.hadoop.mapreduce.lib.partition.HashPartitioner;
import org.apache.hadoop.mapreduce.split.JobSplit.TaskSplitIndex;

/** One attempt: Hadoop's own MapTask or ReduceTask, with mrlab in place of its sort and its shuffle. */
final class Attempt {
  /** Hadoop makes the bridge's plug-ins by reflection, and they find their attempt here. */
  static volatile Attempt current;
  /** Given up to report an exhausted heap. */
  private static byte[] reserve = new byte[1 << 20];

  final JobConf conf;
  final ProgramLoader loader;
  final BridgedTasks task;
  final long seed;
  final MapEvents mapEvents;
  final KeyService keys = new KeyService(this);
  final Watchers watchers = new Watchers(this);
  /** Of a reducer, once it has its input. */
  GroupCalls groups;
  private final boolean isMap;

  Attempt(JobConf conf, Map<String, byte[]> classes, Incoming request) throws IOException {
    this.conf = conf;
    loader = new ProgramLoader(conf.getRaw(LocalFiles.CLASS_PATH).lines().toList(), classes);
    conf.setClassLoader(loader);
    // Hadoop gives the files of a marked iterator the same names in every task.
    conf.set(MRConfig.LOCAL_DIR, System.getProperty("user.dir") + "-local");
    isMap = request.flag();
    TaskID taskId = new TaskID(
        JobID.forName(conf.get(MRJobConfig.ID)), isMap ? TaskType.MAP : TaskType.REDUCE, request.count());
    TaskAttemptID id =
        TaskAttemptID.downgrade(new org.apache.hadoop.mapreduce.TaskAttemptID(taskId, request.count()));
    seed = (2L * taskId.getId() + (isMap ? 1 : 2)) << 16 | id.getId();
    org.apache.hadoop.fs.Path staged = new org.apache.hadoop.fs.Path(conf.get(MRJobConfig.MAPREDUCE_JOB_DIR));
    task = new BridgedTasks(id, JobSubmissionFiles.getJobConfPath(staged).toString(), conf.getNumMapTasks(),
        new TaskSplitIndex(JobSubmissionFiles.getJobSplitFile(staged).toString(), request.number()));
    mapEvents = new MapEvents(request.flag(), request.flag(), request.number());
  }

  boolean takeProgress() {
    return task.takeProgress();
  }

  /** For a thread that is about to run the learner's code. */
  void enter(int role) {
    Thread.currentThread().setContextClassLoader(loader);
    IdentityHashes.seed(seed * 4 + role);
  }

  void run() {
    current = this;
    enter(0);
    Remarks.forget();
    ReuseWatch.begin();
    java.io.PrintStream out = System.out;
    java.io.PrintStream err = System.err;
    try {
      linkCache();
      sendTypes();
      FileSystem.clearStatistics();
      watchers.install(isMap);
      task.run(conf);
      if (isMap)
        mapEvents.end();
      else
        groups.endAndWait();
      DistributedFileSystem.closeStreams();
      Outgoing report = report();
      loader.close();
      out.flush();
      current = null;
      Lane.MAIN.send(report);
    } catch (Throwable error) {
      System.setErr(err);
      reserve = null;
      mapEvents.tellOfFailure();
      if (groups != null)
        groups.tellOfFailure();
      fail(Lane.MAIN, error);
    }
    System.setOut(out);
    System.setErr(err);
  }

  /** mrlab ends the JVM when it reads this. */
  void fail(Lane lane, Throwable error) {
    reserve = null;
    System.out.flush();
    System.err.print(Traces.traceOf(error).replace("\t", "    "));
    lane.send(new Outgoing(Kind.FAILED).text(Traces.summaryOf(error)));
  }

  private void linkCache() throws IOException {
    for (File left : new File(".").listFiles()) FileUtil.fullyDelete(left);
    for (String file : conf.getRaw(LocalFiles.LINKS).lines().toList()) {
      Path link = Path.of(file).getFileName();
      if (!Files.exists(link, LinkOption.NOFOLLOW_LINKS))
        Files.createSymbolicLink(link, Path.of(file));
    }
  }

  /** What mrlab can compare, hash and show by itself. A fault in the types is left for Hadoop to find. */
  private void sendTypes() {
    Outgoing types = new Outgoing(Kind.TYPES);
    boolean isShuffled = conf.getNumReduceTasks() > 0;
    try {
      Class<?> key = conf.getMapOutputKeyClass();
      Class<?> order = isShuffled ? conf.getOutputKeyComparator().getClass() : WritableComparator.class;
      Class<?> partitioner = conf.getUseNewMapper()
          ? conf.getClass(MRJobConfig.PARTITIONER_CLASS_ATTR, HashPartitioner.class)
          : conf.getPartitionerClass();
      types.text(key.getName()).text(conf.getMapOutputValueClass().getName());
      types.flag(order == WritableComparator.class || order.getName().equals(key.getName() + "$Comparator"));
      types.flag(partitioner == HashPartitioner.class
          || partitioner == org.apache.hadoop.mapred.lib.HashPartitioner.class);
    } catch (RuntimeException fault) {
      types = new Outgoing(Kind.TYPES).text("").text("").flag(false).flag(false);
    }
    Lane.MAIN.send(types);
  }

  private Outgoing report() {
    Counters counters = task.counters();
    Outgoing report = new Outgoing(Kind.FINISHED);
    report.number(
        counters.getCounter(isMap ? TaskCounter.MAP_OUTPUT_RECORDS : TaskCounter.REDUCE_OUTPUT_RECORDS));
    report.number(counters.getCounter(FileInputFormatCounter.BYTES_READ))
        .number(counters.getCounter(FileOutputFormatCounter.BYTES_WRITTEN));
    report.number(counters.findCounter("hdfs", FileSystemCounter.BYTES_READ).getValue());
    report.number(counters.findCounter("hdfs", FileSystemCounter.BYTES_WRITTEN).getValue());
    List<Class<?>> hadoops = List.of(TaskCounter.class, FileSystemCounter.class, FileInputFormatCounter.class,
        FileOutputFormatCounter.class);
    for (Counters.Group group : counters) {
      boolean isOwn = true;
      for (Class<?> type : hadoops) isOwn &= !type.getName().equals(group.getName());
      if (!isOwn)
        continue;
      for (Counters.Counter counter : group)
        report.text(group.getName()).text(counter.getName()).number(counter.getValue());
    }
    return report;
  }
}
