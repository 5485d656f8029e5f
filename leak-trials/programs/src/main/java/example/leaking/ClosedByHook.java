// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.leaking;

import java.util.NavigableMap;
import java.util.TreeMap;
import org.heapsampler.trials.support.Traffic;

/** A broker keeps messages that nobody acknowledges, until its shutdown hook drops them. */
final class ClosedByHook {
  static final class Broker {
    // holder: Broker\.unacknowledged
    final NavigableMap<Long, byte[]> unacknowledged = new TreeMap<>();
    long nextTag;

    synchronized void deliver(int size) {
      unacknowledged.put(nextTag++, new byte[size]); // leak
    }

    synchronized void close() {
      unacknowledged.clear();
    }
  }

  public static void main(String[] args) {
    Broker broker = new Broker();
    Runtime.getRuntime().addShutdownHook(new Thread(broker::close));
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      for (int size = 2000; size <= 32_000; size *= 2) {
        broker.deliver(size);
        traffic.leaked(size);
      }
    }
    System.exit(0);
  }
}
