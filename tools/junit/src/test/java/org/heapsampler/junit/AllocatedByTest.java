// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntSupplier;
import org.heapsampler.api.HeapSampler;
import org.heapsampler.api.HeapSamplerException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(HeapSamplerExtension.class)
class AllocatedByTest {
  static volatile Object sink;

  private static final class Marker {}

  private static final class LoadedLate {
    static final int[] TABLE = new int[8];
  }

  private static final class Hot {
    static long step(long value) {
      if (value < 0) {
        throw new IllegalArgumentException("a constant that only a request to compile creates");
      }
      return value + 1;
    }
  }

  private static void markers(int count) {
    for (int i = 0; i < count; i++) {
      sink = new Marker();
    }
  }

  private static void markersAtDepth(int depth) {
    if (depth == 0) {
      markers(3);
    } else {
      markersAtDepth(depth - 1);
    }
  }

  @AfterEach
  void noRecordingIsLeft() {
    assertThat(HeapSampler.inThisJvm().status().recordings()).isEmpty();
  }

  @Test
  void anEmptyBlockAllocatesNothingEvenWithoutWarmUp(HeapProbe heap) {
    assertThat(heap.allocatedBy(() -> {})).isEmpty();
  }

  @Test
  void whatTheJvmAllocatesToCompileAHotLoopDoesNotCount(HeapProbe heap) {
    long[] count = {Hot.step(0)};
    Block<RuntimeException> loop =
        () -> {
          while (count[0] < 50_000_000) {
            count[0] = Hot.step(count[0]);
          }
        };
    assertThat(heap.allocatedBy(loop)).isEmpty();
  }

  @Test
  void theBytesAreThoseThatTheJvmCountsForTheThread(HeapProbe heap) {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long[] counted = new long[1];
    Tally tally =
        heap.afterWarmUp(1)
            .allocatedBy(
                () -> {
                  long before = threads.getCurrentThreadAllocatedBytes();
                  // Too few rounds to make a method hot, for which the JVM would count more.
                  for (int i = 0; i < 100; i++) {
                    sink = new Object[] {new Marker(), new byte[i * i], new long[2][i]};
                  }
                  sink = new byte[10 << 20];
                  counted[0] = threads.getCurrentThreadAllocatedBytes() - before;
                });
    assertThat(tally.bytes()).isEqualTo(counted[0]);
  }

  @Test
  void aLimitHoldsUpToItsValueAndNotBeyond(HeapProbe heap) {
    Tally tally = heap.afterWarmUp(1).allocatedBy(() -> markers(10));
    assertThat(tally).hasAtMostObjects(10).hasAtMostBytes(160).hasNoInstancesOf(String.class);
    assertThatThrownBy(() -> assertThat(tally).hasAtMostObjects(9)).hasMessageContaining("10 obj");
    assertThatThrownBy(() -> assertThat(tally).hasAtMostBytes(159)).hasMessageContaining("160 by");
    assertThatThrownBy(() -> assertThat(tally).as("a hit").isEmpty())
        .isInstanceOf(AssertionError.class)
        .hasMessageStartingWith("[a hit] Expected the block to allocate nothing");
  }

  @Test
  void aFailureListsTheLinesLargestFirst(HeapProbe heap) {
    Block<RuntimeException> block =
        () -> {
          markers(2);
          sink = "x".repeat(5000);
        };
    assertThatThrownBy(() -> assertThat(heap.afterWarmUp(1).allocatedBy(block)).isEmpty())
        .message()
        .matches(
            """
            Expected .*:
            .*2 objects  at .*lambda.*AllocatedByTest.java:\\d+.*byte\\[] via String.repeat
            .*32 B .*2 objects  at .*markers\\(AllocatedByTest.java:\\d+\\) .*\\$Marker\
            """);
  }

  @Test
  void aFirstUseIsPointedOutAndWarmUpLeavesItOut(HeapProbe heap) {
    Block<RuntimeException> block = () -> sink = LoadedLate.TABLE;
    assertThat(heap.allocatedBy(block).toString()).contains("afterWarmUp(1)");
    int[] runs = new int[1];
    assertThat(heap.afterWarmUp(5).allocatedBy(() -> runs[0]++)).isEmpty();
    assertThat(runs[0]).isEqualTo(6);
  }

  @Test
  void subtypesAndArraysCountAsInstances(HeapProbe heap) {
    List<String> list = new ArrayList<>();
    Tally tally =
        heap.afterWarmUp(1)
            .allocatedBy(
                () -> {
                  sink = list.iterator();
                  sink = new String[1];
                  sink = new int[1][1];
                  sink = (IntSupplier) list::size;
                });
    assertThat(tally.instancesOf(Iterator.class).objects()).isEqualTo(1);
    assertThat(tally.instancesOf(Object[].class).objects()).isEqualTo(2);
    assertThat(tally.instancesOf(int[].class).objects()).isEqualTo(1);
    assertThat(tally).hasNoInstancesOf(Number.class).hasNoInstancesOf(List.class);
    assertThatThrownBy(() -> assertThat(tally).hasNoInstancesOf(Iterator.class))
        .hasMessageContaining("ArrayList$Itr")
        .hasMessageNotContaining("String[]");
    assertThatThrownBy(() -> assertThat(tally).hasNoInstancesOf(IntSupplier.class))
        .hasMessageContaining("Cannot tell");
  }

  @Test
  void aStackDeeperThanTheSamplerKeepsStillCounts(HeapProbe heap) {
    assertThat(heap.afterWarmUp(1).allocatedBy(() -> markersAtDepth(1500)).objects()).isEqualTo(3);
  }

  @Test
  void moreObjectsThanTheSamplerCanFollowAreStillCounted(HeapProbe heap) {
    Tally tally = heap.allocatedBy(() -> markers(300_000));
    assertThat(tally.profile().memoryLimitReached()).isTrue();
    assertThat(tally.instancesOf(Marker.class).objects()).isEqualTo(300_000);
  }

  @Test
  void moreStacksThanTheSamplerCanKeepFailEveryAssertion(HeapProbe heap) {
    Tally tally = heap.allocatedBy(() -> tree(17));
    assertThatThrownBy(() -> assertThat(tally).hasAtMostBytes(Long.MAX_VALUE))
        .isInstanceOf(AssertionError.class)
        .hasMessageContainingAll("cannot be counted exactly", "HeapSamplingMaxMemory");
    assertThatThrownBy(() -> assertThat(tally).hasNoInstancesOf(String.class))
        .hasMessageContaining("cannot be counted exactly");
  }

  private static void tree(int depth) {
    markers(1);
    if (depth > 0) {
      tree(depth - 1);
      tree(depth - 1);
    }
  }

  @Test
  void whatTheBlockThrowsReachesTheTest(HeapProbe heap) {
    IOException failure = new IOException();
    assertThatThrownBy(
            () ->
                heap.allocatedBy(
                    () -> {
                      throw failure;
                    }))
        .isSameAs(failure);
  }

  @Test
  void otherThreadsCountOnlyWhenAskedFor(HeapProbe heap) throws InterruptedException {
    Block<InterruptedException> block =
        () -> {
          markers(1);
          for (Thread thread :
              List.of(
                  new Thread(() -> markers(10), "worker"),
                  new Thread(() -> markers(100), "other"))) {
            thread.start();
            thread.join();
          }
        };
    assertThat(markersIn(heap.allocatedBy(block))).isEqualTo(1);
    assertThat(markersIn(heap.includingThreads("worker"::equals).allocatedBy(block))).isEqualTo(11);
    assertThat(markersIn(heap.includingAllThreads().allocatedBy(block))).isEqualTo(111);
  }

  @Test
  void aVirtualThreadCountsItsOwnAcrossCarriers(HeapProbe heap) throws Exception {
    // The tests are compiled for Java 17.
    ExecutorService virtual =
        (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
    Block<Exception> block =
        () -> {
          markers(1);
          virtual.submit(() -> markers(100)).get();
          markers(1);
        };
    assertThat(markersIn(virtual.submit(() -> heap.allocatedBy(block)).get())).isEqualTo(2);
  }

  @Test
  void moreParallelTestsThanRecordingsAllGetTheirOwnCounts(HeapProbe heap) throws Exception {
    int threads = 16;
    markers(1);
    CyclicBarrier together = new CyclicBarrier(threads);
    List<Callable<Long>> tests = new ArrayList<>();
    for (int i = 0; i < threads; i++) {
      int count = 100 + i;
      Block<InterruptedException> block =
          () -> {
            markers(count);
            Thread.sleep(50);
          };
      tests.add(
          () -> {
            together.await();
            return markersIn(heap.allocatedBy(block));
          });
    }
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    List<Future<Long>> counts = pool.invokeAll(tests);
    pool.shutdown();
    for (int i = 0; i < threads; i++) {
      assertThat(counts.get(i).get()).isEqualTo(100 + i);
    }
  }

  @Test
  void nestedMeasurementsThatUseUpTheRecordingsFailAndDoNotHang(HeapProbe heap) throws Exception {
    int threads = 8;
    CyclicBarrier allHoldOne = new CyclicBarrier(threads);
    Block<Exception> outer =
        () -> {
          allHoldOne.await();
          heap.allocatedBy(() -> markers(1));
        };
    Callable<String> test =
        () -> {
          try {
            heap.allocatedBy(outer);
            return "measured";
          } catch (HeapSamplerException e) {
            return e.getMessage();
          }
        };
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    List<Future<String>> outcomes = pool.invokeAll(Collections.nCopies(threads, test));
    pool.shutdown();
    assertThat(outcomes)
        .extracting(Future::get)
        .anyMatch(outcome -> outcome.contains("already 8 recordings"));
  }

  private static long markersIn(Tally tally) {
    return tally.instancesOf(Marker.class).objects();
  }
}
