// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.shop;

import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.List;
import org.heapsampler.trials.support.Tally;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Service;

/** The slow leak: a timer is tagged with the visitor, so each visitor adds a meter. */
@Service
class VisitMetrics {
  // holder of meters: VisitMetrics\.registry|MeterRegistry\.(meterMap|preFilterIdToMeterMap)
  private final MeterRegistry registry;
  private final Tally tally;
  private final boolean leaking;

  VisitMetrics(MeterRegistry registry, Tally tally, @Value("${shop.leaking}") boolean leaking) {
    this.registry = registry;
    this.tally = tally;
    this.leaking = leaking;
  }

  void record(String visitor, Duration time) {
    for (String step : List.of("view", "price", "stock", "recommend", "render", "send")) {
      registry.timer(step, "visitor", leaking ? visitor : "any").record(time); // leak: meters
      if (leaking) {
        tally.add("meters", 600);
      }
    }
  }
}
