// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.leaking;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.heapsampler.trials.support.Traffic;

/** Each request pushes a context on a thread-local stack of a pool's thread, and none pops it. */
final class ThreadContext {
  // holder: ThreadContext\.CONTEXTS
  static final ThreadLocal<Deque<String>> CONTEXTS = ThreadLocal.withInitial(ArrayDeque::new);

  static void handle(int request) {
    String headers = ("x-trace-" + request % 10 + ";").repeat(1500); // leak
    CONTEXTS.get().push(headers);
  }

  public static void main(String[] args) {
    try (ExecutorService pool = Executors.newFixedThreadPool(4)) {
      for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
        for (int i = 0; i < 4; i++) {
          int request = traffic.tick() + i;
          pool.execute(() -> handle(request));
          traffic.leaked(15_000);
        }
      }
    }
  }
}
