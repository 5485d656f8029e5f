// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

/*
 * @test id=stop-the-world
 * @summary Classes, code and threads come and go under the sampler, on each collector
 * @requires vm.jvmti & vm.gc.G1 & vm.gc.Parallel & vm.gc.Serial & vm.gc.Epsilon
 * @requires vm.compiler1.enabled & vm.compiler2.enabled & vm.compMode == "Xmixed"
 * @library /test/lib /serviceability/heapsampler/lib
 * @build heapsampler.* heapsampler.jvmti.* heapsampler.jit.* jdk.test.whitebox.WhiteBox
 * @run driver jdk.test.lib.helpers.ClassFileInstaller jdk.test.whitebox.WhiteBox
 * @run main/othervm/native/timeout=300 TestCollectors G1 PARALLEL SERIAL EPSILON
 */

/*
 * @test id=concurrent
 * @summary Classes, code and threads come and go under the sampler, on each collector
 * @requires vm.jvmti & vm.gc.Z & vm.gc.Shenandoah
 * @requires vm.compiler1.enabled & vm.compiler2.enabled & vm.compMode == "Xmixed"
 * @library /test/lib /serviceability/heapsampler/lib
 * @build heapsampler.* heapsampler.jvmti.* heapsampler.jit.* jdk.test.whitebox.WhiteBox
 * @run driver jdk.test.lib.helpers.ClassFileInstaller jdk.test.whitebox.WhiteBox
 * @run main/othervm/native/timeout=300 TestCollectors Z SHENANDOAH GENERATIONAL_SHENANDOAH
 */

import heapsampler.GcChoice;
import heapsampler.jvmti.Launch;
import java.util.ArrayList;
import java.util.List;

public class TestCollectors {
  public static void main(String[] names) {
    for (String name : names) {
      GcChoice collector = GcChoice.valueOf(name);
      List<String> options = new ArrayList<>(collector.options());
      options.addAll(Launch.WHITE_BOX);
      List<Class<?>> cases = new ArrayList<>(List.of(VirtualThreadCases.class, BasicCases.class));
      if (collector == GcChoice.EPSILON) {
        options.addAll(List.of("-Xmx1g", "-DcollectsNothing=true"));
      } else {
        cases.addAll(
            List.of(HeapCases.class, ThreadCases.class, CodeCases.class, ClassCases.class));
      }
      if (collector == GcChoice.G1) {
        options.add("-DvirtualThreads=1000000");
      }
      RunCases.inChild(options, cases);
    }
  }
}
