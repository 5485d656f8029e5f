// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

/*
 * @test id=G1-and-Z
 * @summary A native recording works on G1 and ZGC, and beside the JVM's own checks
 * @requires os.family == "linux" & vm.jvmti & vm.gc == "null"
 * @requires vm.gc.G1 & vm.gc.Z
 * @library /test/lib /serviceability/heapsampler/lib
 * @build heapsampler.* heapsampler.offheap.* heapsampler.jvmti.Threads jtreg.SkippedException
 * @run main/othervm/native TestNativeCompany G1 Z
 */

/*
 * @test id=other-collectors
 * @summary A native recording works on the other collectors, and beside Native Memory Tracking
 * @requires os.family == "linux" & vm.jvmti & vm.gc == "null"
 * @requires vm.gc.Parallel & vm.gc.Serial & vm.gc.Shenandoah & vm.gc.Epsilon
 * @library /test/lib /serviceability/heapsampler/lib
 * @build heapsampler.* heapsampler.offheap.* heapsampler.jvmti.Threads jtreg.SkippedException
 * @run main/othervm/native TestNativeCompany
 *      PARALLEL SERIAL SHENANDOAH GENERATIONAL_SHENANDOAH EPSILON
 */

/*
 * @test id=peers
 * @summary A native recording works with a preloaded jemalloc, and beside async-profiler's nativemem
 * @comment Install jemalloc and pass -Dheapsampler.asyncProfiler=PATH_OF_ITS_LIBRARY, or the test is
 *          skipped from there on.
 * @key external-dep
 * @requires os.family == "linux" & vm.jvmti & vm.hasJFR
 * @library /test/lib /serviceability/heapsampler/lib
 * @build heapsampler.* heapsampler.offheap.* heapsampler.jvmti.Threads jtreg.SkippedException
 * @run main/othervm/native TestNativeCompany peers
 */

import heapsampler.Check;
import heapsampler.Child;
import heapsampler.GcChoice;
import heapsampler.jvmti.Launch;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import jtreg.SkippedException;

public class TestNativeCompany {
  private static final String JEMALLOC = "libjemalloc.so.2";

  public static void main(String[] args) {
    if (args[0].equals("peers")) {
      runWithJemalloc();
      runBesideAsyncProfiler();
    } else {
      Stream.of(args).map(GcChoice::valueOf).forEach(TestNativeCompany::runOn);
    }
  }

  private static void runOn(GcChoice collector) {
    List<String> arguments = new ArrayList<>(collector.options());
    arguments.add(
        switch (collector) {
          case G1 -> "-Xcheck:jni";
          case PARALLEL -> "-XX:NativeMemoryTracking=detail";
          case SERIAL -> "-XX:-UseCompressedOops";
          case Z -> "-XX:StartHeapSampling=rate=4k,file=beside.pb.gz";
          case SHENANDOAH -> "-XX:-UseCompressedClassPointers";
          case GENERATIONAL_SHENANDOAH -> "-XX:+UseCompactObjectHeaders";
          case EPSILON -> "-DcollectsNothing=true";
        });
    if (collector != GcChoice.G1 && collector != GcChoice.Z) {
      // So short a run spends more time in C2 than it gains.
      arguments.add("-XX:TieredStopAtLevel=1");
    }
    arguments.addAll(List.of("-Xmx512m", HazardCases.class.getName()));
    Check.lacks(Launch.succeeds(arguments), "WARNING in native method");
  }

  private static Child withJemalloc(List<String> program) {
    List<String> command = new ArrayList<>(List.of("env", "LD_PRELOAD=" + JEMALLOC));
    command.addAll(program);
    return Child.start(Path.of("."), command);
  }

  private static void runWithJemalloc() {
    if (!withJemalloc(List.of("cat", "/proc/self/maps")).succeeds().contains("/" + JEMALLOC)) {
      throw new SkippedException(JEMALLOC + " is not installed");
    }
    succeedsWithJemalloc("-XX:TieredStopAtLevel=1", HazardCases.class.getName());
    succeedsWithJemalloc("-XX:StartHeapSampling=event=native", Chain.class.getName());
  }

  private static void succeedsWithJemalloc(String... program) {
    String[] arguments =
        Stream.concat(Launch.options().stream(), Stream.of(program)).toArray(String[]::new);
    try (Child child = withJemalloc(Child.javaCommand(Child.tool("java"), arguments))) {
      System.out.println(child.succeeds());
    }
  }

  private static void runBesideAsyncProfiler() {
    String library = System.getProperty("heapsampler.asyncProfiler", "");
    if (library.isEmpty()) {
      throw new SkippedException("heapsampler.asyncProfiler is not set");
    }
    // If it is first loaded later, async-profiler fails one of a debug JVM's checks.
    Launch.succeeds(List.of("-agentpath:" + library, BesideNativemem.class.getName(), library));
  }
}
