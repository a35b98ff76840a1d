import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.input.KeyValueTextInputFormat;
import org.apache.hadoop.mapreduce.lib.jobcontrol.ControlledJob;
import org.apache.hadoop.mapreduce.lib.jobcontrol.JobControl;
import org.apache.hadoop.mapreduce.lib.map.InverseMapper;

/** JobControl, with a job that waits for another. */
public class Controlled extends Program {
  @Override
  boolean run() throws Exception {
    ControlledJob count = new ControlledJob(Count.counting(this, new Path("counts")), null);
    Job invert = job(new Path("counts"), OUTPUT, Text.class, Text.class);
    invert.setInputFormatClass(KeyValueTextInputFormat.class);
    invert.setMapperClass(InverseMapper.class);
    invert.setReducerClass(Listing.class);
    JobControl control = new JobControl("both");
    control.addJob(new ControlledJob(invert, List.of(count)));
    control.addJob(count);
    new Thread(control).start();
    while (!control.allFinished()) Thread.sleep(10);
    control.stop();
    return control.getFailedJobList().isEmpty();
  }
}
