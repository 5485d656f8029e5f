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

import heapsampler.jvmti.Launch;
import java.io.IOException;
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

  public static void main(String[] args) throws IOException {
    String library = System.getProperty("heapsampler.asyncProfiler", "");
    if (library.isEmpty()) {
      throw new SkippedException("heapsampler.asyncProfiler is not set");
    }
    // Its timer's signals also interrupt the sampler's walk.
    String options = "start,event=itimer,interval=1ms,alloc=64k,file=beside.jfr";
    Launch.succeeds(List.of("-agentpath:" + library + "=" + options, Program.class.getName()));
    FlightFile.checkHasTrail(Path.of("beside.jfr"), "jdk.ObjectAllocationInNewTLAB");
    FlightFile.checkHasTrail(Path.of("beside.jfr"), "jdk.ExecutionSample");
  }
}
