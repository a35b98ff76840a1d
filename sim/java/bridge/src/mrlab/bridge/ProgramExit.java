package mrlab.bridge;

import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;

/** Lets a program end without its JVM. A program's classes call exit() in place of System's. */
public final class ProgramExit {
  /** Null where the JVM is to end. */
  private static volatile CompletableFuture<Integer> status;

  private ProgramExit() {}

  /** Never returns, so that no catch or finally of the program's runs. */
  public static void exit(int code) {
    if (status == null)
      System.exit(code);
    status.complete(code & 0xFF);
    while (true) LockSupport.park();
  }

  /** Waits, as a JVM would, for the program to exit or for its threads to end. */
  static int statusOf(Callable<Void> program) {
    CompletableFuture<Integer> result = new CompletableFuture<>();
    status = result;
    ThreadGroup threads = new ThreadGroup("main");
    new Thread(threads, () -> {
      try {
        program.call();
        joinOthers(threads);
        result.complete(0);
      } catch (Throwable error) {
        error.printStackTrace();
        result.complete(1);
      }
    }, "main").start();
    return result.join();
  }

  private static void joinOthers(ThreadGroup group) throws InterruptedException {
    Thread[] threads = new Thread[group.activeCount() + 1];
    for (int index = group.enumerate(threads) - 1; index >= 0; index--) {
      if (!threads[index].isDaemon() && threads[index] != Thread.currentThread())
        threads[index].join();
    }
  }
}
