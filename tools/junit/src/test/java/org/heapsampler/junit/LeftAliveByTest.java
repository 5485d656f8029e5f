// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(HeapSamplerExtension.class)
class LeftAliveByTest {
  private static final List<Object> LISTENERS = new ArrayList<>(500_000);

  private static void register(int count) {
    for (int i = 0; i < count; i++) {
      LISTENERS.add(new long[2]);
    }
  }

  @AfterEach
  void forget() {
    LISTENERS.clear();
  }

  @Test
  void garbageIsNotAliveEvenIfItGrewOld(HeapProbe heap) {
    Block<RuntimeException> block =
        () -> {
          register(1000);
          System.gc();
          LISTENERS.clear();
        };
    assertThat(heap.afterWarmUp(1).leftAliveBy(block)).isEmpty();
  }

  @Test
  void aLeakFailsWithItsLineAndWhatHoldsIt(HeapProbe heap) {
    Tally left = heap.afterWarmUp(1).leftAliveBy(() -> register(7));
    assertThatThrownBy(() -> assertThat(left).isEmpty())
        .hasMessageContainingAll(
            "Expected the block to leave alive nothing, but it left alive 224 bytes in 7 objects",
            "register(LeftAliveByTest.java:",
            "Held by org.heapsampler.junit.LeftAliveByTest.LISTENERS");
  }

  @Test
  void aWeakReferenceKeepsNothingAlive(HeapProbe heap) {
    Tally left =
        heap.afterWarmUp(1).leftAliveBy(() -> LISTENERS.add(new WeakReference<>(new long[2])));
    assertThat(left).hasAtMostObjects(1).hasNoInstancesOf(long[].class);
  }

  @Test
  void moreObjectsThanTheSamplerCanFollowFailTheAssertion(HeapProbe heap) {
    Tally left = heap.leftAliveBy(() -> register(300_000));
    assertThatThrownBy(() -> assertThat(left).hasAtMostObjects(Long.MAX_VALUE))
        .hasMessageContainingAll("cannot be counted exactly", "follow every object");
  }
}
