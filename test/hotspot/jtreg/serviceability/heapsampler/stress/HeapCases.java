// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

import com.sun.management.HotSpotDiagnosticMXBean;
import heapsampler.Cases.Case;
import heapsampler.Check;
import heapsampler.Commands;
import heapsampler.Heap;
import heapsampler.jvmti.Environment;
import heapsampler.jvmti.Marker;
import heapsampler.jvmti.Stock;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;

/** The sampler's references follow their objects, and nothing takes them for roots. */
final class HeapCases {
  /** Only this class's instances are counted. */
  private static final class Counted {}

  private HeapCases() {}

  private static Object[] keepHalf(int count) {
    Object[] kept = new Object[count / 2];
    for (int i = 0; i < count; i++) {
      kept[i / 2] = new Counted();
    }
    return kept;
  }

  @Case
  static void samplesFollowTheirObjectsThroughCollections() {
    Survivors survivors = new Survivors();
    Random random = new Random(4);
    try (Environment environment = Environment.of(0, survivors::allocate)) {
      for (int round = 0; round < 4; round++) {
        survivors.dropSome(random);
        Survivors.churn(60);
        Set<Long> followed = survivors.sizesIn(environment.live());
        Check.that(followed.containsAll(survivors.keptSizes()), "a kept object is not followed");
        if (round % 2 == 1) {
          Heap.collect();
          Check.equal(survivors.keptSizes(), survivors.sizesIn(environment.live()), "live");
        }
      }
    }
  }

  @Case
  static void heapWalksNeitherSeeNorReviveSampledGarbage() throws IOException {
    List<Object> kept = new ArrayList<>();
    try (Environment environment = Environment.of(0, () -> kept.add(keepHalf(200)))) {
      Check.equal(100, Stock.countReferencesTo(Counted.class), "references");
      Check.between(100, 200, Stock.countInHeap(Counted.class), "objects before a collection");
      Commands.invoke("gcClassHistogram", "-all");
      Heap.collect();
      Check.equal(100, environment.live().of(Counted.class).count(), "live samples");
      Check.equal(100, Stock.countInHeap(Counted.class), "objects after a collection");

      Path dump = Path.of("heap.hprof");
      ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
          .dumpHeap(dump.toString(), true);
      Files.delete(dump);
      Check.equal(100, environment.live().of(Counted.class).count(), "live samples");
    }
    Marker.keepUntilHere(kept);
  }
}
