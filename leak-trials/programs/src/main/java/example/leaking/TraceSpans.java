// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.leaking;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.heapsampler.trials.support.Traffic;

/** Finished spans are never exported. Ten lines each allocate a small part of a span. */
final class TraceSpans {
  static final class Span {
    final Map<String, Object> tags = new HashMap<>(); // leak
    final long[] events = new long[24]; // leak
  }

  // holder: TraceSpans\.finished
  static final Deque<Span> finished = new ArrayDeque<>();

  static void trace(int request) {
    Span span = new Span(); // leak
    span.tags.put("id", new UUID(request, 7).toString()); // leak
    span.tags.put("url", "/catalogue/items/" + request + "?fields=name,price,stock"); // leak
    span.tags.put("start", Instant.ofEpochMilli(request + 1)); // leak
    span.tags.put("peer", new byte[128]); // leak
    span.tags.put("amount", BigDecimal.valueOf(request, 2)); // leak
    span.tags.put("hops", new ArrayList<>(List.of("edge", "cart", "stock"))); // leak
    finished.add(span); // leak
  }

  public static void main(String[] args) {
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      for (int i = 0; i < 35; i++) {
        trace(traffic.tick() * 35 + i);
        traffic.leaked(1000);
      }
    }
  }
}
