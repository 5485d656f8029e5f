// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.shop;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Duration;
import org.springframework.stereotype.Service;

/** Renders products, behind one cache that is bounded by size and one that is bounded by time. */
@Service
class Catalogue {
  private static final int PRODUCTS = 500;

  private final Products products;
  private final Cache<Long, String> pages = Caffeine.newBuilder().maximumSize(600).build();
  private final Cache<String, float[]> recommendations =
      Caffeine.newBuilder().expireAfterWrite(Duration.ofSeconds(4)).build();

  Catalogue(Products products) {
    this.products = products;
    for (long id = 0; id < PRODUCTS; id++) {
      products.save(new Product(id, "Sturdy and light. ".repeat(100)));
    }
  }

  String page(long variant) {
    return pages.get(variant, this::render);
  }

  float[] recommend(String visitor) {
    return recommendations.get(visitor, _ -> new float[10_000]);
  }

  private String render(long variant) {
    return products.findById(variant % PRODUCTS).orElseThrow().description.repeat(40);
  }
}
