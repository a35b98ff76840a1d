package mrlab.bridge;

import org.apache.log4j.AppenderSkeleton;
import org.apache.log4j.PatternLayout;
import org.apache.log4j.spi.LoggingEvent;

/**
 * Prints as Hadoop's console does. log4j's own appender takes a tenth of a short job to set up, used or not.
 */
public final class LogAppender extends AppenderSkeleton {
  @Override
  protected void append(LoggingEvent event) {
    // A task's log is part of the recording, which must not depend on the clock.
    if (layout == null)
      layout = new PatternLayout((Driver.scratch != null ? "%d{ISO8601} " : "") + "%p %c{2}: %m%n");
    System.err.print(layout.format(event));
    if (event.getThrowableInformation() != null)
      System.err.print(Traces.traceOf(event.getThrowableInformation().getThrowable()));
  }

  @Override
  public boolean requiresLayout() {
    return false;
  }

  @Override
  public void close() {}
}
