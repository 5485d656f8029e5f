// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.cli.programs;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.ref.SoftReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import org.heapsampler.api.CensusOptions;
import org.heapsampler.api.HeapSampler;

/** A heap whose holders are known. It takes censuses of itself, or serves until its input ends. */
public final class Warehouse {
  /** The size of an array of 1008 bytes, with its header. */
  public static final int PARCEL = 1024;

  public static final int ORDERS_PER_STEP = 4000;
  public static final int NOTES_PER_STEP = 40;
  public static final int CLERKS = 40;
  public static final int PLUGINS = 20;
  public static final int DIRECT_BYTES = 3 << 20;

  private static final Map<Integer, Order> orders = new HashMap<>();
  private static final Map<Integer, byte[]> cache = new LinkedHashMap<>();
  private static final Map<String, Object> beans = new HashMap<>();
  private static final List<Object> plugins = new ArrayList<>();
  private static final List<ByteBuffer> buffers = new ArrayList<>();
  private static final List<SoftReference<byte[]>> previews = new ArrayList<>();
  private static final List<byte[]> batch = new ArrayList<>();

  private Warehouse() {}

  private record Order(Object parcel) {}

  /** Its array is too small for rows of its own at the first step, and large enough later. */
  private record Desk(Object notes, Object ledger) {}

  /** Each of its loaders has a copy of it. */
  public static final class Plugin {
    public static final Object TABLE = new byte[200_000];

    private Plugin() {}
  }

  public static void main(String[] args) throws Exception {
    if (args.length == 0) {
      serve();
    } else {
      takeCensuses(Path.of(args[0]));
    }
  }

  private static void takeCensuses(Path folder) throws Exception {
    HeapSampler sampler = HeapSampler.inThisJvm();
    Object[] notes = new Object[4 * NOTES_PER_STEP];
    beans.put("desk", new Desk(notes, new byte[100_000]));
    buffers.add(ByteBuffer.allocateDirect(DIRECT_BYTES));
    hireClerks();
    URL[] classes = {Warehouse.class.getProtectionDomain().getCodeSource().getLocation()};
    for (int i = 0; i < PLUGINS; i++) {
      plugins.add(Class.forName(Plugin.class.getName(), true, new URLClassLoader(classes, null)));
    }
    for (int step = 0; step < 4; step++) {
      for (int i = 0; i < ORDERS_PER_STEP; i++) {
        order();
        remember(step * ORDERS_PER_STEP + i, 6000, 1008);
      }
      for (int i = 0; i < NOTES_PER_STEP; i++) {
        notes[step * NOTES_PER_STEP + i] = new long[126];
      }
      previews.add(new SoftReference<>(new byte[1 << 20]));
      batch.clear();
      batch.add(new byte[(1 + step % 2) << 20]);
      sampler.dumpCensus(CensusOptions.defaults(), folder.resolve(step + ".pb.gz"));
    }
  }

  private static void hireClerks() throws InterruptedException {
    CountDownLatch hired = new CountDownLatch(CLERKS);
    for (int i = 0; i < CLERKS; i++) {
      Thread clerk = new Thread(() -> work(hired), "clerk-" + i);
      clerk.setDaemon(true);
      clerk.start();
    }
    hired.await();
  }

  private static void work(CountDownLatch hired) {
    byte[] scratch = new byte[150_000];
    hired.countDown();
    while (scratch[0] == 0) {
      LockSupport.park();
    }
  }

  private static void order() {
    orders.put(orders.size(), new Order(new byte[PARCEL - 16]));
  }

  private static void remember(int key, int bound, int bytes) {
    cache.put(key, new byte[bytes]);
    cache.remove(key - bound);
  }

  /** Leaks slowly on top of an old leak, while a full cache replaces its entries. */
  private static void serve() throws IOException {
    for (int i = 0; i < 50_000; i++) {
      order();
    }
    int bound = 8000;
    for (int key = 0; key < bound; key++) {
      remember(key, bound, 10_000);
    }
    Thread requests =
        new Thread(
            () -> {
              for (int key = bound; key < 200_000; key++) {
                order();
                remember(key, bound, 10_000);
                LockSupport.parkNanos(1_000_000);
              }
            });
    requests.setDaemon(true);
    requests.start();
    System.out.println("ready");
    System.in.transferTo(OutputStream.nullOutputStream());
  }
}
