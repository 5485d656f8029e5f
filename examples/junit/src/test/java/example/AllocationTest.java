// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package example;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import org.heapsampler.junit.HeapProbe;
import org.heapsampler.junit.HeapSamplerExtension;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(HeapSamplerExtension.class)
class AllocationTest {
  private final Map<String, byte[]> cache = new HashMap<>(Map.of("logo", new byte[1000]));

  @Test
  void aHitAllocatesNothing(HeapProbe heap) {
    assertThat(heap.afterWarmUp(1).allocatedBy(() -> cache.get("logo"))).isEmpty();
  }

  @Test
  void aCopyCostsOneArray(HeapProbe heap) {
    assertThat(heap.afterWarmUp(1).allocatedBy(() -> cache.put("copy", cache.get("logo").clone())))
        .hasAtMostObjects(1)
        .hasAtMostBytes(1024)
        .hasNoInstancesOf(String.class);
  }

  @Test
  void aRemovedEntryIsGone(HeapProbe heap) {
    assertThat(heap.afterWarmUp(1).leftAliveBy(this::putAndRemove)).isEmpty();
  }

  private void putAndRemove() {
    cache.put("draft", new byte[1000]);
    cache.remove("draft");
  }
}
