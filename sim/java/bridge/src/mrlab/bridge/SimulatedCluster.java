package mrlab.bridge;

import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.ipc.ProtocolSignature;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.*;
import org.apache.hadoop.mapreduce.protocol.ClientProtocol;
import org.apache.hadoop.mapreduce.security.token.delegation.DelegationTokenIdentifier;
import org.apache.hadoop.mapreduce.v2.LogParams;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.authorize.AccessControlList;
import org.apache.hadoop.security.token.Token;

/** What Hadoop's client asks of a cluster. A job has ended by the time that submitJob() returns. */
final class SimulatedCluster implements ClientProtocol {
  private static final AtomicInteger LAST_JOB = new AtomicInteger();
  private static final AtomicInteger LAST_STAGING = new AtomicInteger();
  private static final Map<JobID, Submission> JOBS = new ConcurrentSkipListMap<>();

  // A job makes a cluster of its own when it is submitted, and goes on to complete this very object.
  private final Configuration conf;

  SimulatedCluster(Configuration conf) {
    this.conf = conf;
  }

  @Override
  public JobID getNewJobID() {
    return new JobID(Driver.clusterId, LAST_JOB.incrementAndGet());
  }

  // Hadoop checks the owner of a staging folder that exists, and a program may change its user.
  @Override
  public String getStagingAreaDir() {
    return DistributedFileSystem.DEFAULT_URI + "/tmp/hadoop-yarn/staging/.staging"
        + LAST_STAGING.incrementAndGet();
  }

  @Override
  public String getSystemDir() {
    return DistributedFileSystem.DEFAULT_URI + "/tmp/hadoop-yarn/staging";
  }

  @Override
  public JobStatus submitJob(JobID id, String folder, Credentials credentials)
      throws IOException, InterruptedException {
    Submission job = new Submission(id, new JobConf(conf), folder);
    synchronized (Lane.MAIN) {
      job.run();
    }
    JOBS.put(id, job);
    return job.status();
  }

  @Override
  public JobStatus getJobStatus(JobID id) {
    return JOBS.containsKey(id) ? JOBS.get(id).status() : null;
  }
  @Override
  public Counters getJobCounters(JobID id) {
    return JOBS.get(id).counters();
  }
  @Override
  public JobStatus[] getAllJobs() {
    return JOBS.values().stream().map(Submission::status).toArray(JobStatus[] ::new);
  }
  @Override
  public ClusterMetrics getClusterMetrics() {
    // The capacities are those that Hadoop's client makes up for YARN.
    return new ClusterMetrics(
        0, 0, 0, 0, 0, 0, Driver.nodes * 10, Driver.nodes * 2, JOBS.size(), Driver.nodes, 0, 0);
  }
  @Override
  public Cluster.JobTrackerStatus getJobTrackerStatus() {
    return Cluster.JobTrackerStatus.RUNNING;
  }
  @Override
  public String getFilesystemName() {
    return DistributedFileSystem.DEFAULT_URI;
  }
  @Override
  public AccessControlList getQueueAdmins(String queue) {
    return new AccessControlList("*");
  }
  @Override
  public long getProtocolVersion(String protocol, long clientVersion) {
    return versionID;
  }

  // mrlab prints a job's progress and failures itself, and an ended job cannot be changed.
  @Override
  public TaskCompletionEvent[] getTaskCompletionEvents(JobID id, int first, int most) {
    return TaskCompletionEvent.EMPTY_ARRAY;
  }
  @Override
  public String[] getTaskDiagnostics(TaskAttemptID attempt) {
    return new String[0];
  }
  @Override
  public void killJob(JobID id) {}
  @Override
  public void setJobPriority(JobID id, String priority) {}
  @Override
  public boolean killTask(TaskAttemptID attempt, boolean shouldFail) {
    return false;
  }

  private static IOException unknown(String what) {
    return new IOException("mrlab does not tell a program of " + what);
  }

  @Override
  public TaskReport[] getTaskReports(JobID id, TaskType type) throws IOException {
    throw unknown("task reports; see `mrlab runs show last`");
  }
  @Override
  public long getTaskTrackerExpiryInterval() throws IOException {
    throw unknown("trackers");
  }
  @Override
  public TaskTrackerInfo[] getActiveTrackers() throws IOException {
    throw unknown("trackers");
  }
  @Override
  public TaskTrackerInfo[] getBlacklistedTrackers() throws IOException {
    throw unknown("trackers");
  }
  @Override
  public String getJobHistoryDir() throws IOException {
    throw unknown("history");
  }
  @Override
  public QueueInfo[] getQueues() throws IOException {
    throw unknown("queues");
  }
  @Override
  public QueueInfo getQueue(String name) throws IOException {
    throw unknown("queues");
  }
  @Override
  public QueueAclsInfo[] getQueueAclsForCurrentUser() throws IOException {
    throw unknown("queues");
  }
  @Override
  public QueueInfo[] getRootQueues() throws IOException {
    throw unknown("queues");
  }
  @Override
  public QueueInfo[] getChildQueues(String name) throws IOException {
    throw unknown("queues");
  }
  @Override
  public Token<DelegationTokenIdentifier> getDelegationToken(Text renewer) throws IOException {
    throw unknown("tokens");
  }
  @Override
  public long renewDelegationToken(Token<DelegationTokenIdentifier> token) throws IOException {
    throw unknown("tokens");
  }
  @Override
  public void cancelDelegationToken(Token<DelegationTokenIdentifier> token) throws IOException {
    throw unknown("tokens");
  }
  @Override
  public LogParams getLogFileParams(JobID id, TaskAttemptID attempt) throws IOException {
    throw unknown("log files");
  }
  @Override
  public ProtocolSignature getProtocolSignature(String protocol, long version, int hash) throws IOException {
    throw unknown("protocols");
  }
}
