// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.heapsampler.bench.Perf.Tick;
import org.heapsampler.bench.PerfSection.Part;
import org.junit.jupiter.api.Test;

class PerfTest {
  @Test
  void namesOfThreadsAndFunctionsMayHoldSpaces() {
    String script =
        """
        C2 CompilerThre  2041.000100:\s
        \t          9c2210 PhaseChaitin::Split

        GC Thread#0  2041.000250:\s
        \t    7f0000001000 C2 Runtime new_instance
        \t          9c2210 HeapSampler::weak_oops_do
        """;
    assertThat(Perf.parse(script))
        .containsExactly(
            new Tick("C2 CompilerThre", 2041.0001, List.of("PhaseChaitin::Split")),
            new Tick(
                "GC Thread#0",
                2041.00025,
                List.of("C2 Runtime new_instance", "HeapSampler::weak_oops_do")));
  }

  @Test
  void whatTheSamplerCallsCountsAsItsOwn() {
    String slowPath = "OptoRuntime::new_array_C";
    assertThat(Part.of(List.of("clock_gettime", "heapsampler::Schedule::allocated", slowPath)))
        .contains(Part.SAMPLES);
    assertThat(Part.of(List.of("memset", "heapsampler::HeapRecording::empty_and_unlock", slowPath)))
        .contains(Part.BATCHES);
    assertThat(Part.of(List.of("ObjArrayAllocator::initialize", slowPath)))
        .contains(Part.SLOW_PATH);
    assertThat(Part.of(List.of("memset", slowPath))).isEmpty();
    assertThat(Part.of(List.of("inflate"))).isEmpty();
    assertThat(Part.of(List.of())).isEmpty();
  }
}
