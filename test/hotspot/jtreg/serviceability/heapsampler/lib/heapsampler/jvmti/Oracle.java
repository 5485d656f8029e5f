// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package heapsampler.jvmti;

import heapsampler.Check;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The stock {@code SampledObjectAlloc} event, which at interval 0 sees what a recording at rate 0
 * must see, and asks {@code GetStackTrace} for each stack.
 *
 * <p>A thread takes up a new interval only after its next event, so work runs on a new thread. For
 * the same reason, {@link #prepare} must come before the first virtual thread makes its carrier.
 */
public final class Oracle {
  public record Place(long methodId, int bci) {
    @Override
    public String toString() {
      return methodId == 0 ? "no method@" + bci : Stock.describe(methodId, bci).toString();
    }
  }

  public record Allocation(long threadId, String classSignature, long size, List<Place> stack) {
    @Override
    public String toString() {
      return "%s of %d bytes on thread %d%s"
          .formatted(
              classSignature,
              size,
              threadId,
              stack.stream().map(place -> "\n  " + place).collect(Collectors.joining()));
    }
  }

  static {
    System.loadLibrary("HeapSamplerOracle");
    initialize();
  }

  private Oracle() {}

  public static void prepare() {
    setInterval(0);
  }

  /** The number of events for the class that the work causes at this interval. */
  public static int countEvents(int interval, Class<?> type, Runnable work) {
    listen(interval, work);
    return takeEvents().entrySet().stream()
        .filter(event -> event.getKey().classSignature().equals(type.descriptorString()))
        .mapToInt(Map.Entry::getValue)
        .sum();
  }

  /**
   * Samples the work at rate 0 and checks that each event has its sample: thread, class, size, and
   * each frame with its names and line. The JVM hides some allocations of its own from the event,
   * so only for the witness class must each sample also have its event.
   *
   * @return the samples of the witness class
   */
  public static Traces compare(Class<?> witness, Runnable work) {
    Traces traces = Environment.sample(0, () -> listen(0, work));
    Map<Allocation, Integer> events = takeEvents();
    Map<Allocation, Integer> samples = tally(traces);
    events.forEach(
        (event, count) -> {
          if (samples.getOrDefault(event, 0) < count) {
            throw mismatch("GetStackTrace", event, "the sampler", samples, events);
          }
        });
    samples.forEach(
        (sample, count) -> {
          if (sample.classSignature().equals(witness.descriptorString())
              && events.getOrDefault(sample, 0) < count) {
            throw mismatch("The sampler", sample, "GetStackTrace", events, samples);
          }
        });
    Traces witnesses = traces.of(witness);
    Check.atLeast(1, witnesses.count(), "samples of " + witness);
    System.out.println(events.size() + " distinct allocations agree with GetStackTrace");
    return witnesses;
  }

  private static void listen(int interval, Runnable work) {
    // An event that was still under way when the last work ended is of no use now.
    takeEvents();
    setInterval(interval);
    setEnabled(true);
    try {
      Threads.platform(1, work);
    } finally {
      setEnabled(false);
      prepare();
    }
  }

  private static Map<Allocation, Integer> takeEvents() {
    Map<Allocation, Integer> events = new HashMap<>();
    drain(events);
    return events;
  }

  private static Map<Allocation, Integer> tally(Traces traces) {
    IdentityHashMap<List<CallFrame>, List<Place>> stacks = new IdentityHashMap<>();
    Map<CallFrame, Place> places = new HashMap<>();
    Map<Allocation, Integer> counts = new HashMap<>();
    for (Trace trace : traces.list()) {
      List<Place> stack =
          stacks.computeIfAbsent(
              trace.frames(),
              frames ->
                  frames.stream().map(f -> places.computeIfAbsent(f, Oracle::verified)).toList());
      counts.merge(
          new Allocation(trace.threadId(), trace.classSignature(), trace.size(), stack),
          1,
          Integer::sum);
    }
    return counts;
  }

  private static Place verified(CallFrame frame) {
    if (frame.methodId() != 0) {
      Check.equal(Stock.describe(frame.methodId(), frame.bci()), frame, "frame");
    }
    return new Place(frame.methodId(), frame.bci());
  }

  private static AssertionError mismatch(
      String source,
      Allocation allocation,
      String otherSource,
      Map<Allocation, Integer> others,
      Map<Allocation, Integer> own) {
    String candidates =
        others.keySet().stream()
            .filter(other -> other.classSignature().equals(allocation.classSignature()))
            .filter(other -> others.get(other) > own.getOrDefault(other, 0))
            .sorted(Comparator.comparing(other -> other.threadId() != allocation.threadId()))
            .limit(3)
            .map(other -> "\n" + other)
            .collect(Collectors.joining());
    return new AssertionError(
        "%s saw %d of %s\nbut %s saw %d, and instead:%s"
            .formatted(
                source,
                own.get(allocation),
                allocation,
                otherSource,
                others.getOrDefault(allocation, 0),
                candidates));
  }

  /** Called by {@link #drain}. The frames are pairs of method and location. */
  static void add(
      Map<Allocation, Integer> events,
      long threadId,
      String classSignature,
      long size,
      long[] frames,
      int count) {
    List<Place> stack = new ArrayList<>();
    for (int i = 0; i < frames.length; i += 2) {
      stack.add(new Place(frames[i], (int) frames[i + 1]));
    }
    events.put(new Allocation(threadId, classSignature, size, stack), count);
  }

  private static native void initialize();

  private static native void setInterval(int interval);

  private static native void setEnabled(boolean enabled);

  private static native void drain(Map<Allocation, Integer> events);
}
