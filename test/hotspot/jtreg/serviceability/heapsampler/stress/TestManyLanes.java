// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

/*
 * @test
 * @summary Many lanes share one cache of call sites, while the classes in it come and go
 * @requires vm.gc != "Epsilon"
 * @library /serviceability/heapsampler/lib
 * @build heapsampler.*
 * @run main/othervm -XX:ActiveProcessorCount=64 -XX:ParallelGCThreads=2 -XX:CICompilerCount=2
 *      -XX:TieredStopAtLevel=1
 *      TestManyLanes
 */

import heapsampler.Check;
import heapsampler.Generated;
import heapsampler.Heap;
import heapsampler.Loader;
import heapsampler.Recording;
import heapsampler.Row;
import heapsampler.Rows;
import heapsampler.SampleType;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;

/**
 * The classes of each round take over the addresses of the last round's, and differ from them only
 * in their names. So an entry that a lane should have forgotten shows as a wrong name.
 */
public class TestManyLanes {
  private static final int THREADS = 64;
  private static final int ROUNDS = 6;
  private static final int CLASSES = 30;

  /** Enough for C1 to compile each method. C2 might remove the allocation. */
  private static final int CALLS_PER_THREAD = 8;

  private record Source(Generated generated, ByteBuffer bytes) {}

  private static List<Source> sourcesOf(int round) {
    return IntStream.range(round * CLASSES, (round + 1) * CLASSES)
        .mapToObj(i -> new Generated("Made%03d".formatted(i), "make%03d".formatted(i)))
        .map(generated -> new Source(generated, ByteBuffer.wrap(generated.bytes())))
        .toList();
  }

  private static void callOnAllThreads(List<Source> sources) {
    List<Runnable> calls =
        sources.stream()
            .<Runnable>map(
                source -> {
                  Class<?> defined = Loader.define(source.bytes().array());
                  return () -> source.generated().call(defined);
                })
            .toList();
    try (ExecutorService threads = Executors.newFixedThreadPool(THREADS)) {
      for (int thread = 0; thread < THREADS; thread++) {
        threads.execute(
            () -> {
              for (int i = 0; i < CALLS_PER_THREAD; i++) {
                calls.forEach(Runnable::run);
              }
            });
      }
    }
  }

  public static void main(String[] args) {
    List<List<Source>> rounds =
        IntStream.range(0, ROUNDS).mapToObj(TestManyLanes::sourcesOf).toList();
    Runnable work =
        () -> {
          for (List<Source> round : rounds) {
            callOnAllThreads(round);
            Heap.collect();
          }
        };
    try (Recording recording = Recording.of("rate=0", work)) {
      Rows rows = recording.peek().rows();
      for (Source source : rounds.stream().flatMap(List::stream).toList()) {
        String name = source.generated().className();
        Rows own = rows.ofClass(name);
        for (Row row : own.list()) {
          Check.equal(name + "." + source.generated().methodName(), row.names().getFirst(), name);
        }
        Check.equal(THREADS * CALLS_PER_THREAD, own.sum(SampleType.ALLOC_OBJECTS), name);
      }
    }
  }
}
