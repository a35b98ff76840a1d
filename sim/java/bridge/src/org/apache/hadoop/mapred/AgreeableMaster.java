package org.apache.hadoop.mapred;

import org.apache.hadoop.ipc.ProtocolSignature;
import org.apache.hadoop.mapreduce.checkpoint.TaskCheckpointID;

/** Lets a task go on and commit. An attempt that is run at all is its task's only live one. */
final class AgreeableMaster implements TaskUmbilicalProtocol {
  @Override
  public AMFeedback statusUpdate(TaskAttemptID id, TaskStatus status) {
    AMFeedback feedback = new AMFeedback();
    feedback.setTaskFound(true);
    return feedback;
  }

  @Override
  public boolean canCommit(TaskAttemptID id) {
    return true;
  }
  @Override
  public void commitPending(TaskAttemptID id, TaskStatus status) {}
  @Override
  public void done(TaskAttemptID id) {}
  @Override
  public long getProtocolVersion(String protocol, long clientVersion) {
    return versionID;
  }

  // Only the parts of a task that mrlab replaces call these.
  @Override
  public ProtocolSignature getProtocolSignature(String protocol, long version, int hash) {
    return null;
  }
  @Override
  public JvmTask getTask(JvmContext context) {
    return null;
  }
  @Override
  public void reportDiagnosticInfo(TaskAttemptID id, String trace) {}
  @Override
  public void reportNextRecordRange(TaskAttemptID id, SortedRanges.Range range) {}
  @Override
  public void shuffleError(TaskAttemptID id, String message) {}
  @Override
  public void fsError(TaskAttemptID id, String message) {}
  @Override
  public void fatalError(TaskAttemptID id, String message, boolean fastFail) {}
  @Override
  public MapTaskCompletionEventsUpdate getMapCompletionEvents(
      JobID job, int first, int most, TaskAttemptID id) {
    return null;
  }
  @Override
  public void preempted(TaskAttemptID id, TaskStatus status) {}
  @Override
  public TaskCheckpointID getCheckpointID(TaskID id) {
    return null;
  }
  @Override
  public void setCheckpointID(TaskID id, TaskCheckpointID checkpoint) {}
}
