// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.libraries;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import org.heapsampler.trials.support.Traffic;

/**
 * A meter that is removed from a composite registry stays in a child that has common tags:
 * micrometer-metrics/micrometer#2354.
 */
final class MicrometerRemovedMeters {
  // leaks with: micrometer-core-1.6.1
  // fixed in: micrometer-core-1.6.2
  // holder: MicrometerRemovedMeters\.(backend|registry)|MeterRegistry\.meterMap
  static final MeterRegistry backend = new SimpleMeterRegistry();
  static final CompositeMeterRegistry registry = new CompositeMeterRegistry();

  public static void main(String[] args) {
    backend.config().commonTags("region", "west", "service", "gateway");
    registry.add(backend);
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      for (int i = 0; i < 80; i++) {
        String connection = "connection-" + traffic.tick() + "-" + i; // leak
        Counter frames = registry.counter("frames", "connection", connection); // leak
        frames.increment();
        registry.remove(frames);
        traffic.leaked(300);
      }
    }
  }
}
