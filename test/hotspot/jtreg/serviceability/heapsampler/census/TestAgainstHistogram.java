// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

/*
 * @test
 * @summary By class, a census has exactly what GC.class_histogram has
 * @requires vm.gc == "null"
 * @library /serviceability/heapsampler/lib
 * @build heapsampler.*
 * @run driver TestAgainstHistogram
 */

import static heapsampler.SampleType.INUSE_OBJECTS;
import static heapsampler.SampleType.INUSE_SPACE;

import heapsampler.Check;
import heapsampler.Child;
import heapsampler.Folder;
import heapsampler.Loader;
import heapsampler.Profile;
import heapsampler.Row;
import java.io.IOException;
import java.lang.ref.Reference;
import java.lang.ref.SoftReference;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Semaphore;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

public class TestAgainstHistogram {
  private static final Pattern LINE = Pattern.compile("(?m)^ *\\d+: +(\\d+) +(\\d+) +(\\[*)(\\S+)");
  private static final Map<String, String> PRIMITIVES =
      Map.of(
          "Z", "boolean", "B", "byte", "C", "char", "S", "short", "I", "int", "J", "long", "F",
          "float", "D", "double");

  record Total(long objects, long bytes) {
    Total plus(Total other) {
      return new Total(objects + other.objects, bytes + other.bytes);
    }
  }

  /** Has objects behind every kind of root, and then does nothing. */
  public static final class Quiet {
    static final ThreadLocal<Object> LOCAL = new ThreadLocal<>();
    static Object held;

    public static void main(String[] args) throws IOException, InterruptedException {
      held =
          List.of(
              IntStream.range(0, 50_000).boxed().collect(Collectors.toMap(i -> "k" + i, List::of)),
              new SoftReference<>(new short[100][3]),
              Loader.copyOf(Quiet.class),
              ByteBuffer.allocateDirect(10));
      LOCAL.set(new float[7][7]);
      Thread virtual = Thread.startVirtualThread(Quiet::park);
      Check.eventually(() -> virtual.getState() == Thread.State.WAITING, "a parked thread");
      System.out.println("ready");
      System.in.read();
    }

    private static void park() {
      Object local = new double[9][9];
      try {
        new Semaphore(0).acquireUninterruptibly();
      } finally {
        Reference.reachabilityFence(local);
      }
    }
  }

  public static void main(String[] args) throws IOException {
    Path commands =
        Files.write(
            Path.of("commands"),
            List.of(
                "GC.class_histogram",
                "GC.class_histogram",
                "HeapSampler.census file=-",
                "GC.class_histogram"));
    // Compiled code holds objects that nothing else need hold.
    String[] options = {"-XX:+UseG1GC", "-Xint", Quiet.class.getName()};
    try (Child child = Child.java(Folder.create().path(), options)) {
      child.awaitOutput("ready");
      Check.eventually(
          () -> compareIfQuiet(child.jcmd("-f", commands.toString()).succeeds()), "a quiet heap");
    }
  }

  /** Cleaners may still be at work after the first collection. */
  private static boolean compareIfQuiet(String output) {
    String[] histograms = output.split("#instances", -1);
    Map<String, Total> before = parse(histograms[2]);
    if (!before.equals(parse(histograms[3]))) {
      return false;
    }
    Map<String, Total> census = new TreeMap<>();
    for (Row row : Profile.parseDump(output).rows().list()) {
      Total total = new Total(row.value(INUSE_OBJECTS), row.value(INUSE_SPACE));
      census.merge(row.label("class"), total, Total::plus);
    }
    Check.equal(before.keySet(), census.keySet(), "classes");
    before.forEach((name, total) -> Check.equal(total, census.get(name), name));
    return true;
  }

  /** Leaves out what the collector fills gaps with. */
  private static Map<String, Total> parse(String histogram) {
    Map<String, Total> totals = new TreeMap<>();
    LINE.matcher(histogram)
        .results()
        .filter(line -> !line.group(4).contains("jdk.internal.vm.Filler"))
        .forEach(
            line ->
                totals.merge(
                    nameOf(line.group(3).length(), line.group(4)),
                    new Total(Long.parseLong(line.group(1)), Long.parseLong(line.group(2))),
                    Total::plus));
    Check.atLeast(200, totals.size(), "classes");
    return totals;
  }

  private static String nameOf(int dimensions, String rest) {
    String element =
        dimensions == 0 ? rest : PRIMITIVES.getOrDefault(rest, rest.replaceAll("^L|;$", ""));
    return element.replaceAll("/0x\\p{XDigit}+$", "") + "[]".repeat(dimensions);
  }
}
