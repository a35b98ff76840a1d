package mrlab.bridge;

import java.io.IOException;
import java.util.Iterator;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapRunnable;
import org.apache.hadoop.mapred.MapRunner;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapred.RecordReader;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapred.lib.IdentityReducer;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.map.WrappedMapper;
import org.apache.hadoop.mapreduce.lib.reduce.WrappedReducer;
import org.apache.hadoop.util.ReflectionUtils;

/** Stand-ins for the learner's mapper and reducer, which run them and see each call begin and end. */
final class Watchers {
  private final Attempt attempt;
  private String key;
  private String ownClass;

  Watchers(Attempt attempt) {
    this.attempt = attempt;
  }

  void install(boolean isMap) {
    JobConf conf = attempt.conf;
    conf.set(MRJobConfig.MAP_OUTPUT_COLLECTOR_CLASS_ATTR, Collector.class.getName());
    conf.set(MRConfig.SHUFFLE_CONSUMER_PLUGIN, Shuffle.class.getName());
    if (isMap && conf.getUseNewMapper())
      replace(MRJobConfig.MAP_CLASS_ATTR, Mapper.class, NewMapper.class);
    else if (isMap)
      replace("mapred.map.runner.class", MapRunner.class, OldMapRunner.class);
    else if (conf.getUseNewReducer())
      replace(MRJobConfig.REDUCE_CLASS_ATTR, Reducer.class, NewReducer.class);
    else
      replace("mapred.reducer.class", IdentityReducer.class, OldReducer.class);
  }

  private void replace(String setting, Class<?> fallback, Class<?> watcher) {
    key = setting;
    ownClass = attempt.conf.get(key, fallback.getName());
    attempt.conf.set(key, watcher.getName());
  }

  /** Puts the setting back, and makes what it names. */
  @SuppressWarnings("unchecked")
  private static <T> T makeOwn() {
    Watchers watchers = Attempt.current.watchers;
    JobConf conf = watchers.attempt.conf;
    conf.set(watchers.key, watchers.ownClass);
    return (T) ReflectionUtils.newInstance(conf.getClass(watchers.key, null), conf);
  }

  static final class NewMapper extends Mapper<Object, Object, Object, Object> {
    private final Mapper<Object, Object, Object, Object> own = makeOwn();
    private final MapEvents events = Attempt.current.mapEvents;

    @Override
    public void run(Context context) throws IOException, InterruptedException {
      boolean isOutput = context.getNumReduceTasks() == 0;
      events.hasFailed = true;
      own.run(new WrappedMapper<Object, Object, Object, Object>().new Context(context) {
        @Override
        public boolean nextKeyValue() throws IOException, InterruptedException {
          String opened = events.beforeRecord();
          if (!context.nextKeyValue())
            return false;
          // A reader of the job's own may do its work in these, so they are called once only.
          recordKey = context.getCurrentKey();
          recordValue = context.getCurrentValue();
          events.record(recordKey, recordValue, -1, opened);
          return true;
        }

        @Override
        public Object getCurrentKey() {
          return recordKey;
        }
        @Override
        public Object getCurrentValue() {
          return recordValue;
        }

        @Override
        public void write(Object key, Object value) throws IOException, InterruptedException {
          context.write(key, value);
          if (isOutput)
            events.output(key, value);
        }

        private Object recordKey;
        private Object recordValue;
      });
      events.hasFailed = false;
    }
  }

  static final class OldMapRunner implements MapRunnable<Object, Object, Object, Object> {
    private final MapRunnable<Object, Object, Object, Object> own = makeOwn();
    private final MapEvents events = Attempt.current.mapEvents;

    @Override
    public void configure(JobConf conf) {}

    @Override
    public void run(RecordReader<Object, Object> input, OutputCollector<Object, Object> output,
        Reporter reporter) throws IOException {
      RecordReader<Object, Object> watched = new RecordReader<>() {
        @Override
        public boolean next(Object key, Object value) throws IOException {
          String opened = events.beforeRecord();
          long before = input.getPos();
          if (!input.next(key, value))
            return false;
          events.record(key, value, Math.max(input.getPos() - before, 0), opened);
          return true;
        }

        @Override
        public Object createKey() {
          return input.createKey();
        }
        @Override
        public Object createValue() {
          return input.createValue();
        }
        @Override
        public long getPos() throws IOException {
          return input.getPos();
        }
        @Override
        public float getProgress() throws IOException {
          return input.getProgress();
        }
        @Override
        public void close() throws IOException {
          input.close();
        }
      };
      events.hasFailed = true;
      own.run(watched, Attempt.current.conf.getNumReduceTasks() > 0 ? output : (key, value) -> {
        output.collect(key, value);
        events.output(key, value);
      }, reporter);
      events.hasFailed = false;
    }
  }

  static final class NewReducer extends Reducer<Object, Object, Object, Object> {
    private final Reducer<Object, Object, Object, Object> own = makeOwn();

    @Override
    public void run(Context context) throws IOException, InterruptedException {
      run(own, context, Attempt.current.groups, true);
    }

    static void run(Reducer<Object, Object, Object, Object> own,
        Reducer<Object, Object, Object, Object>.Context context, GroupCalls groups, boolean isOutput)
        throws IOException, InterruptedException {
      own.run(new WrappedReducer<Object, Object, Object, Object>().new Context(context) {
        @Override
        public boolean nextKey() throws IOException, InterruptedException {
          groups.endGroup();
          if (!context.nextKey())
            return false;
          groups.beginGroup(context.getCurrentKey(), 1);
          return true;
        }

        @Override
        public Iterable<Object> getValues() throws IOException, InterruptedException {
          Iterator<Object> values = groups.watched(context.getValues().iterator());
          return () -> values;
        }

        @Override
        public void write(Object key, Object value) throws IOException, InterruptedException {
          context.write(key, value);
          if (isOutput)
            groups.output(key, value);
        }
      });
    }
  }

  static final class OldReducer implements org.apache.hadoop.mapred.Reducer<Object, Object, Object, Object> {
    private final org.apache.hadoop.mapred.Reducer<Object, Object, Object, Object> own;
    private final GroupCalls groups;
    private final boolean isOutput;

    OldReducer() {
      this(makeOwn(), Attempt.current.groups, true);
    }

    OldReducer(org.apache.hadoop.mapred.Reducer<Object, Object, Object, Object> own, GroupCalls groups,
        boolean isOutput) {
      this.own = own;
      this.groups = groups;
      this.isOutput = isOutput;
    }

    @Override
    public void configure(JobConf conf) {}

    @Override
    public void reduce(Object key, Iterator<Object> values, OutputCollector<Object, Object> output,
        Reporter reporter) throws IOException {
      groups.beginGroup(key, 0);
      own.reduce(key, groups.watched(values), !isOutput ? output : (outputKey, outputValue) -> {
        output.collect(outputKey, outputValue);
        groups.output(outputKey, outputValue);
      }, reporter);
      groups.endGroup();
    }

    @Override
    public void close() throws IOException {
      own.close();
    }
  }
}
