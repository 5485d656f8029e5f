// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.leaking;

import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.heapsampler.trials.support.Traffic;

/** Cancelled timeouts stay in the scheduler's queue, with their calls, until it is shut down. */
final class CancelledTimeouts {
  // holder: CancelledTimeouts\.scheduler
  static final ScheduledThreadPoolExecutor scheduler = new ScheduledThreadPoolExecutor(1);

  public static void main(String[] args) {
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      for (int i = 0; i < 400; i++) {
        Future<?> timeout = scheduler.schedule(() -> {}, 1, TimeUnit.HOURS); // leak
        timeout.cancel(false);
        // Cancelling frees the action, so only the scheduler's own task is left.
        traffic.leaked(76);
      }
    }
    scheduler.shutdownNow();
  }
}
