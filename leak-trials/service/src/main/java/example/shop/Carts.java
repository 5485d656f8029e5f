// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.shop;

import jakarta.annotation.PreDestroy;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.heapsampler.trials.support.Tally;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Service;

/** The fast leak: a cart stays after its checkout, until the service shuts down. */
@Service
class Carts {
  // holder of carts: Carts\.open
  private final Map<String, byte[]> open = new ConcurrentHashMap<>();
  private final Tally tally;
  private final boolean leaking;

  Carts(Tally tally, @Value("${shop.leaking}") boolean leaking) {
    this.tally = tally;
    this.leaking = leaking;
  }

  void checkOut(String visitor, String page) {
    byte[] snapshot = page.getBytes(StandardCharsets.UTF_8); // leak: carts
    open.put(visitor, snapshot);
    if (leaking) {
      tally.add("carts", snapshot.length);
    } else {
      open.remove(visitor);
    }
  }

  @PreDestroy
  void close() {
    open.clear();
  }
}
