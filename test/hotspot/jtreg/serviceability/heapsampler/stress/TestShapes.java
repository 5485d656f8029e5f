// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

/*
 * @test
 * @summary The sampler is right in a JVM of any shape
 * @requires vm.jvmti & vm.gc.G1 & vm.gc.Parallel & vm.gc.Serial & vm.gc.Z & vm.gc.Shenandoah
 * @library /serviceability/heapsampler/lib
 * @build heapsampler.* heapsampler.jvmti.*
 * @run main/othervm/native/timeout=300 TestShapes
 */

import heapsampler.Check;
import heapsampler.GcChoice;
import java.util.ArrayList;
import java.util.List;

/** Shapes and collectors are paired off; the soak tries the other combinations. */
public class TestShapes {
  public static void main(String[] args) {
    List<GcChoice> collectors = GcChoice.freeing();
    for (int i = 0; i < Shapes.ALL.size(); i++) {
      List<String> options = new ArrayList<>(Shapes.ALL.get(i));
      options.addAll(collectors.get(i % collectors.size()).options());
      Check.lacks(RunCases.inChild(options, List.of(BasicCases.class)), "WARNING");
    }
  }
}
