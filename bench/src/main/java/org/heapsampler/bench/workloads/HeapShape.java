// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench.workloads;

import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The heaps in which holders are sought. */
public enum HeapShape {
  LARGE_MAPS("2 GB of hash maps"),
  TENTH_OF_LARGE_MAPS("a tenth of the hash maps"),
  SERVICE("Spring Boot with H2"),
  QUEUE("one long linked queue"),
  GRAPH("a cross-linked random graph"),
  SMALL_MAPS("10,000 maps of 250 entries"),
  VIRTUAL_THREADS("100,000 parked virtual threads");

  private final String title;

  private record Customer(long id, Object data) {}

  private record Item(long id) {}

  /** With three random links each, 94% of the vertices can be reached from any one. */
  @SuppressWarnings("UnusedVariable") // Only a walk of the heap reads the links.
  private static final class Vertex {
    @Nullable Vertex left;
    @Nullable Vertex right;
    @Nullable Vertex across;
  }

  HeapShape(String title) {
    this.title = title;
  }

  /**
   * Fills the heap, and returns what the caller must keep reachable, and close if it is a {@link
   * Program}.
   */
  public Object fill() throws InterruptedException, ExecutionException {
    return switch (this) {
      case LARGE_MAPS -> maps(16, 7_500_000);
      case TENTH_OF_LARGE_MAPS -> maps(16, 750_000);
      case SERVICE -> service(1_500_000);
      case QUEUE -> queue(5_000_000);
      case GRAPH -> graph(10_600_000);
      case SMALL_MAPS -> maps(10_000, 2_500_000);
      case VIRTUAL_THREADS -> parkedThreads(100_000, 92);
    };
  }

  /** With its node, key and array an entry is four objects of 272 bytes together. */
  private static Object maps(int maps, int entries) {
    Map<Integer, Map<Long, Customer>> regions = new HashMap<>();
    for (long id = 0; id < entries; id++) {
      long scattered = id * 0x9E3779B97F4A7C15L;
      regions
          .computeIfAbsent((int) (id * maps / entries), _ -> new HashMap<>())
          .put(scattered, new Customer(id, new byte[176]));
    }
    return regions;
  }

  /** It serves requests first, so that its caches, pools and classes are those of a live one. */
  private static Object service(int books) throws InterruptedException, ExecutionException {
    WebService service = new WebService();
    service.stock(books);
    service.run(0, 2);
    return service;
  }

  private static Object queue(int items) {
    Queue<Item> queue = new ConcurrentLinkedQueue<>();
    LongStream.range(0, items).mapToObj(Item::new).forEach(queue::add);
    return queue;
  }

  private static Object graph(int size) {
    Vertex[] vertices = new Vertex[size];
    Arrays.setAll(vertices, _ -> new Vertex());
    SplittableRandom random = new SplittableRandom(0);
    for (Vertex vertex : vertices) {
      vertex.left = vertices[random.nextInt(size)];
      vertex.right = vertices[random.nextInt(size)];
      vertex.across = vertices[random.nextInt(size)];
    }
    return vertices[0];
  }

  /** Only a local variable holds each thread's items. */
  private static Object parkedThreads(int threads, int itemsEach) throws InterruptedException {
    CountDownLatch filled = new CountDownLatch(threads);
    Semaphore never = new Semaphore(0);
    for (int i = 0; i < threads; i++) {
      Thread.startVirtualThread(
          () -> {
            List<Item> items = new ArrayList<>(itemsEach);
            LongStream.range(0, itemsEach).mapToObj(Item::new).forEach(items::add);
            filled.countDown();
            try {
              never.acquireUninterruptibly();
            } finally {
              Reference.reachabilityFence(items);
            }
          });
    }
    filled.await();
    return never;
  }

  @Override
  public String toString() {
    return title;
  }
}
