// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.shop;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/** Serves a visit. Every second visitor buys, and every third visit is audited. */
@RestController
class Storefront {
  private final Catalogue catalogue;
  private final Carts carts;
  private final AuditTrail auditTrail;
  private final VisitMetrics metrics;

  record Visit(String visitor, String teaser, int recommendations) {}

  Storefront(Catalogue catalogue, Carts carts, AuditTrail auditTrail, VisitMetrics metrics) {
    this.catalogue = catalogue;
    this.carts = carts;
    this.auditTrail = auditTrail;
    this.metrics = metrics;
  }

  @GetMapping("/visits/{number}")
  Visit visit(@PathVariable long number) {
    long start = System.nanoTime();
    String visitor = "visitor-" + number;
    String page = catalogue.page(ThreadLocalRandom.current().nextLong(5000));
    if (number % 2 == 0) {
      carts.checkOut(visitor, page);
    }
    if (number % 3 == 0) {
      auditTrail.audit();
    }
    metrics.record(visitor, Duration.ofNanos(System.nanoTime() - start));
    return new Visit(visitor, page.substring(0, 2000), catalogue.recommend(visitor).length);
  }
}
