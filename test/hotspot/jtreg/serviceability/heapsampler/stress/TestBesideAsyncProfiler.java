// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

/*
 * @test
 * @summary The sampler and async-profiler work at the same time
 * @comment Pass -Dheapsampler.asyncProfiler=PATH_OF_ITS_LIBRARY, or the test is skipped.
 * @key external-dep
 * @requires vm.jvmti & vm.hasJFR
 * @modules jdk.jfr
 * @library /test/lib /serviceability/heapsampler/lib
 * @build heapsampler.* heapsampler.jvmti.* jtreg.SkippedException
 * @run main/othervm/native TestBesideAsyncProfiler
 */

import heapsampler.Check;
import heapsampler.jvmti.Launch;
import java.nio.file.Path;
import java.util.List;
import jtreg.SkippedException;

public class TestBesideAsyncProfiler {
  /** Leaves out the comparison with the stock event, whose one interval async-profiler has set. */
  static final class Program {
    public static void main(String[] args) {
      for (int round = 0; round < 2; round++) {
        BasicCases.countsAreExactAtRateZero();
        BasicCases.estimatesAreUnbiased();
      }
    }
  }

  public static void main(String[] args) {
    String library = System.getProperty("heapsampler.asyncProfiler", "");
    if (library.isEmpty()) {
      throw new SkippedException("heapsampler.asyncProfiler is not set");
    }
    // Where a timer's signal lands is chance, so this repeats until one has hit a trail.
    Check.eventually(() -> runAndSeeATrailInterrupted(library), "an execution sample on a trail");
  }

  /** The timer's signals also interrupt the sampler's walk. */
  private static boolean runAndSeeATrailInterrupted(String library) {
    Path file = Path.of("beside.jfr");
    String options = "start,event=itimer,interval=1ms,alloc=64k,file=" + file;
    Launch.succeeds(List.of("-agentpath:" + library + "=" + options, Program.class.getName()));
    // The trails take 100 MB, for which 1,500 events are expected.
    Check.that(
        FlightFile.hasTrail(file, "jdk.ObjectAllocationInNewTLAB"), "no allocation on a trail");
    return FlightFile.hasTrail(file, "jdk.ExecutionSample");
  }
}
