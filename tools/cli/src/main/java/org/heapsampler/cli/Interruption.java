// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.cli;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Turns Ctrl-C, SIGTERM and SIGHUP into a request to finish, so that no work is lost. */
final class Interruption {
  private final CountDownLatch requested = new CountDownLatch(1);

  private Interruption() {}

  /** From now on a signal holds the JVM's shutdown until {@link #exit} is called. */
  static Interruption watch() {
    Interruption interruption = new Interruption();
    Runtime.getRuntime().addShutdownHook(new Thread(interruption::holdShutdown));
    return interruption;
  }

  /** Ends this JVM, whether or not a signal has begun its shutdown. */
  static void exit(int status) {
    Runtime.getRuntime().halt(status);
  }

  /** Returns whether a signal came within this time. */
  boolean await(long millis) throws InterruptedException {
    return requested.await(millis, TimeUnit.MILLISECONDS);
  }

  private void holdShutdown() {
    requested.countDown();
    try {
      // A target that has stopped answering must not make this process immune to signals.
      TimeUnit.MINUTES.sleep(2);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
