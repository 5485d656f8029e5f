// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

/*
 * @test
 * @summary No crash, wrong stack, hang or growth when everything happens at once, for long
 * @comment Properties: soak.collector (G1, PARALLEL, SERIAL, Z, SHENANDOAH or
 *          GENERATIONAL_SHENANDOAH; all if unset), soak.seconds (600 for each), soak.seed, and
 *          soak.options (JVM options, separated by commas, for one run in place of the usual ones).
 * @key stress randomness
 * @requires vm.jvmti & vm.hasJFR & vm.compiler1.enabled & vm.compiler2.enabled
 * @library /test/lib /serviceability/heapsampler/lib
 * @build heapsampler.* heapsampler.jvmti.* heapsampler.jit.* heapsampler.offheap.*
 *        jdk.test.whitebox.WhiteBox
 * @run driver jdk.test.lib.helpers.ClassFileInstaller jdk.test.whitebox.WhiteBox
 * @run main/othervm/native/manual TestSoak
 */

import heapsampler.Child;
import heapsampler.GcChoice;
import heapsampler.jvmti.Launch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/**
 * Runs {@link Soak} on each collector: for half of the time as the JVM comes, which is long enough
 * to show growth, and then in three random shapes with the collector on its rarer paths.
 */
public class TestSoak {
  private static final int SHAPES = 3;
  private static final Duration HANG = Duration.ofMinutes(10);

  public static void main(String[] args) throws InterruptedException {
    long seconds = Long.getLong("soak.seconds", 600);
    long seed = Long.getLong("soak.seed", System.nanoTime());
    String name = System.getProperty("soak.collector");
    String options = System.getProperty("soak.options");
    System.out.println("soak.seed=" + seed);
    Random random = new Random(seed);
    List<GcChoice> collectors =
        name == null
            ? GcChoice.freeing()
            : List.of(GcChoice.valueOf(name.toUpperCase(Locale.ROOT)));
    for (GcChoice collector : collectors) {
      if (options != null) {
        soak(collector, List.of(options.split(",")), seconds, random);
        continue;
      }
      soak(collector, List.of(), seconds / 2, random);
      List<List<String>> shapes = new ArrayList<>(Shapes.ALL);
      Collections.shuffle(shapes, random);
      for (int i = 0; i < SHAPES; i++) {
        List<String> shape = new ArrayList<>(shapes.get(i));
        shape.addAll(List.of(rarePaths(collector).get(i).split(" ")));
        soak(collector, shape, seconds / 2 / SHAPES, random);
      }
    }
  }

  /** Options for each of the shapes. Those of debug builds are ignored elsewhere. */
  private static List<String> rarePaths(GcChoice collector) {
    String jfr = "-XX:StartFlightRecording:settings=profile,maxsize=20m";
    return switch (collector) {
      case G1 ->
          List.of(
              jfr,
              "-XX:+G1GCAllocationFailureALot -XX:G1GCAllocationFailureALotInterval=2",
              "-XX:InitiatingHeapOccupancyPercent=0 -XX:-G1UseAdaptiveIHOP -XX:G1HeapWastePercent=0");
      case PARALLEL, SERIAL ->
          List.of(jfr, "-Xmn4m -XX:MaxTenuringThreshold=1", "-XX:+PromotionFailureALot -Xmn200m");
      case Z ->
          List.of(
              jfr,
              "-XX:+ZStressRelocateInPlace -XX:ZFragmentationLimit=0",
              "-XX:ZCollectionIntervalMinor=0.05 -XX:ZCollectionIntervalMajor=0.5 -XX:ZTenuringThreshold=1");
      case SHENANDOAH, GENERATIONAL_SHENANDOAH ->
          List.of(jfr, "-XX:+ShenandoahAllocFailureALot", "-XX:+ShenandoahOOMDuringEvacALot");
      case EPSILON -> throw new IllegalArgumentException("Epsilon cannot allocate for long");
    };
  }

  private static void soak(GcChoice collector, List<String> shape, long seconds, Random random)
      throws InterruptedException {
    List<String> arguments = new ArrayList<>(Launch.WHITE_BOX);
    arguments.addAll(collector.options());
    arguments.addAll(
        List.of(
            "-Xmx384m",
            "-XX:+IgnoreUnrecognizedVMOptions",
            "-XX:NativeMemoryTracking=summary",
            "-XX:HeapSamplingMaxMemory=" + List.of("1m", "4m", "16m").get(random.nextInt(3))));
    arguments.addAll(shape);
    arguments.addAll(List.of(Soak.class.getName(), "" + seconds, "" + random.nextLong()));
    try (Child child = Launch.start(arguments)) {
      boolean ended = child.process().waitFor(HANG.plusSeconds(seconds));
      System.out.println(child.output());
      if (!ended) {
        try (Child jcmd = child.jcmd("Thread.print")) {
          throw new AssertionError("the JVM hangs: " + jcmd.succeeds());
        }
      }
      child.succeeds();
    }
  }
}
