package org.apache.hadoop.mapred;

import java.io.IOException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.split.JobSplit.TaskSplitIndex;
import org.apache.hadoop.yarn.util.ResourceCalculatorProcessTree;

/**
 * A MapTask or ReduceTask without a master. It is in Hadoop's package because it needs what that keeps to
 * itself.
 */
public final class BridgedTasks {
  private final Task task;
  private final Task.TaskReporter reporter;

  public BridgedTasks(TaskAttemptID id, String jobFile, int maps, TaskSplitIndex split) {
    int number = id.getTaskID().getId();
    // Hadoop's reporter would start a thread to call the master.
    task = id.getTaskType() == TaskType.MAP ? new MapTask(jobFile, id, number, split, 1) {
      @Override
      TaskReporter startReporter(TaskUmbilicalProtocol master) {
        return reporter;
      }
    } : new ReduceTask(jobFile, id, number, maps, 1) {
      @Override
      TaskReporter startReporter(TaskUmbilicalProtocol master) {
        return reporter;
      }
    };
    reporter = task.new TaskReporter(task.getProgress(), new AgreeableMaster());
  }

  /** Loads what every attempt needs. */
  public static void warmUp(JobConf conf) {
    new MapTask().setConf(conf);
    new ReduceTask().setConf(conf);
  }

  public void run(JobConf conf) throws IOException, InterruptedException, ClassNotFoundException {
    conf.set(MRConfig.TASK_LOCAL_OUTPUT_CLASS, NoMapOutput.class.getName());
    conf.set(MRConfig.RESOURCE_CALCULATOR_PROCESS_TREE, NoProcessTree.class.getName());
    task.localizeConfiguration(conf);
    task.setConf(conf);
    task.run(conf, new AgreeableMaster());
  }

  public Counters counters() {
    return task.getCounters();
  }

  public TaskAttemptContext context() {
    return task.taskContext;
  }

  public void noteProgress() {
    reporter.progress();
  }

  /** Whether there has been any since the last call. */
  public boolean takeProgress() {
    return reporter.resetProgressFlag();
  }

  /** Runs an old-API combiner. */
  @SuppressWarnings("unchecked")
  public void combine(Reducer<Object, Object, Object, Object> combiner, RawKeyValueIterator records,
      Counters.Counter taken, OutputCollector<Object, Object> output) throws IOException {
    JobConf conf = task.conf;
    Task.CombineValuesIterator<Object, Object> values = new Task.CombineValuesIterator<>(records,
        (RawComparator<Object>) conf.getCombinerKeyGroupingComparator(),
        (Class<Object>) conf.getMapOutputKeyClass(), (Class<Object>) conf.getMapOutputValueClass(), conf,
        reporter, taken);
    try (combiner) {
      for (; values.more(); values.nextKey()) combiner.reduce(values.getKey(), values, output, reporter);
    }
  }

  /** For a new-API combiner. */
  @SuppressWarnings("unchecked")
  public org.apache.hadoop.mapreduce.Reducer<Object, Object, Object, Object>.Context combinerContext(
      RawKeyValueIterator records, Counters.Counter taken, OutputCollector<Object, Object> output)
      throws IOException, InterruptedException {
    JobConf conf = task.conf;
    var writer = new org.apache.hadoop.mapreduce.RecordWriter<Object, Object>() {
      @Override
      public void write(Object key, Object value) throws IOException {
        output.collect(key, value);
      }

      @Override
      public void close(org.apache.hadoop.mapreduce.TaskAttemptContext context) {}
    };
    return Task.createReduceContext(null, conf, task.getTaskID(), records, null, taken, writer, null,
        reporter, (RawComparator<Object>) conf.getCombinerKeyGroupingComparator(),
        (Class<Object>) conf.getMapOutputKeyClass(), (Class<Object>) conf.getMapOutputValueClass());
  }

  /** Hadoop looks up the size of a map's output file. */
  static final class NoMapOutput extends MROutputFiles {
    @Override
    public Path getOutputFile() {
      return new Path("file:///dev/null");
    }
  }

  /** Hadoop's would start programs and read all of /proc. */
  public static final class NoProcessTree extends ResourceCalculatorProcessTree {
    public NoProcessTree(String root) {
      super(root);
    }
    @Override
    public void updateProcessTree() {}
    @Override
    public String getProcessTreeDump() {
      return "";
    }
    @Override
    public boolean checkPidPgrpidForMatch() {
      return true;
    }
  }
}
