package mrlab.bridge;

import java.io.IOException;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.JobContextImpl;
import org.apache.hadoop.mapreduce.*;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormatCounter;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormatCounter;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.apache.hadoop.util.ReflectionUtils;

/** Does an application master's part in one job: sets it up, has mrlab run its tasks, and commits it. */
final class Submission {
  private final JobID id;
  private final Path folder;
  private JobConf conf;
  private JobStatus status;
  private final Counters counters = new Counters();

  Submission(JobID id, JobConf conf, String folder) {
    this.id = id;
    this.conf = conf;
    this.folder = new Path(folder);
  }

  JobStatus status() {
    return status;
  }

  Counters counters() {
    return counters;
  }

  void run() throws IOException, InterruptedException {
    conf.set(MRJobConfig.ID, id.toString());
    conf.setInt(MRJobConfig.APPLICATION_ATTEMPT_ID, 1);
    JobContextImpl job = new JobContextImpl(conf, org.apache.hadoop.mapred.JobID.downgrade(id));
    try (LocalFiles files = new LocalFiles(conf, Driver.scratch.resolve(id.toString()))) {
      Outgoing request = describe(files);
      OutputCommitter committer = committer();
      committer.setupJob(job);
      boolean hasSucceeded = false;
      try {
        hasSucceeded = Lane.MAIN.ask(request).flag();
      } finally {
        if (!hasSucceeded)
          committer.abortJob(job, JobStatus.State.FAILED);
      }
      try {
        if (hasSucceeded)
          committer.commitJob(job);
      } finally {
        takeResult(Lane.MAIN.ask(new Outgoing(Kind.COMMITTED)));
      }
    }
    // The job's file stays, for a program that looks its job up.
    folder.getFileSystem(conf).delete(JobSubmissionFiles.getJobJar(folder), false);
    conf = null;
  }

  private boolean isNewApi() {
    return conf.getNumReduceTasks() == 0 ? conf.getUseNewMapper() : conf.getUseNewReducer();
  }

  private OutputCommitter committer() throws IOException, InterruptedException {
    if (!isNewApi())
      return conf.getOutputCommitter();
    TaskAttemptContext task =
        new TaskAttemptContextImpl(conf, new TaskAttemptID(new TaskID(id, TaskType.MAP, 0), 0));
    try {
      return ReflectionUtils.newInstance(task.getOutputFormatClass(), conf).getOutputCommitter(task);
    } catch (ClassNotFoundException error) {
      throw new IOException(error);
    }
  }

  private Outgoing describe(LocalFiles files) throws IOException {
    Outgoing request = new Outgoing(Kind.SUBMIT);
    new Inspection(conf).run(Shortcuts.changedSettings(conf));
    files.localize();
    String output = conf.get(FileOutputFormat.OUTDIR);
    boolean isInHdfs = output != null && "hdfs".equals(new Path(output).toUri().getScheme());
    request.settings(Shortcuts.changedSettings(conf))
        .text(conf.getJobName())
        .text(isInHdfs ? new Path(output).toUri().getPath() : "");
    request.flag(isNewApi())
        .texts(List.of(classOf(MRJobConfig.MAP_CLASS_ATTR, "mapred.mapper.class"),
            classOf(MRJobConfig.COMBINE_CLASS_ATTR, "mapred.combiner.class"),
            classOf(MRJobConfig.REDUCE_CLASS_ATTR, "mapred.reducer.class")));
    request.settings(files.shipped());
    new SplitList(conf, id, folder).writeTo(request);
    return request;
  }

  private String classOf(String key, String oldKey) {
    return conf.get(key, conf.get(oldKey, ""));
  }

  private void takeResult(Incoming result) {
    String failure = result.text();
    status = new JobStatus(id, 1, 1, 1, 1,
        failure.isEmpty() ? JobStatus.State.SUCCEEDED : JobStatus.State.FAILED, JobPriority.NORMAL,
        conf.getUser(), conf.getJobName(), JobSubmissionFiles.getJobConfPath(folder).toString(), "") {
      {
        setStartTime(result.number());
        setFinishTime(result.number());
        setFailureInfo(failure);
      }
    };
    for (long left = result.number(); left > 0; left--) {
      String group = result.text();
      String name = result.text();
      (group.isEmpty() ? hadoops(name) : counters.findCounter(group, name)).setValue(result.number());
    }
  }

  private Counter hadoops(String name) {
    for (Enum<?>[] group : new Enum<?>[][] {TaskCounter.values(), JobCounter.values(),
             FileInputFormatCounter.values(), FileOutputFormatCounter.values()}) {
      for (Enum<?> counter : group) {
        if (counter.name().equals(name))
          return counters.findCounter(counter);
      }
    }
    if (!name.startsWith("FILE_") && !name.startsWith("HDFS_")) {
      return counters.findCounter(name.equals("MAP_INPUT_BYTES") ? "Hadoop 1" : "Shuffle Errors", name);
    }
    return counters.findCounter(name.substring(0, 4), FileSystemCounter.valueOf(name.substring(5)));
  }
}
