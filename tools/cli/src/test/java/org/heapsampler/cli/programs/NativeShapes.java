// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.cli.programs;

import com.github.luben.zstd.ZstdCompressCtx;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.lang.management.RuntimeMXBean;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

/**
 * Uses native memory in several ways at an even pace, each in a method of its own. It prints its
 * uptime at the end, or 0 if the machine has held it up. With an argument, it does one of them
 * until the memory runs out.
 */
public final class NativeShapes {

  public static final int TICKS = 60;
  public static final int BLOCK = 256 << 10;
  private static final int POOL_BLOCKS = 100;
  private static final long TICK_MILLIS = 40;
  public static final long MILLIS = TICKS * TICK_MILLIS;

  private static final List<Object> kept = new ArrayList<>();
  private static final Map<Integer, ByteBuffer> connections = new HashMap<>();
  static volatile Object sink = "";

  private final Object lastingArena;
  private final byte[] classFile;

  /** The tests are compiled for Java 17, which has no arenas. */
  private final Class<?> arena = Class.forName("java.lang.foreign.Arena");

  private final Method allocate = arena.getMethod("allocate", long.class);

  private static final class Loader extends ClassLoader {
    Class<?> generate(byte[] bytes) {
      return defineClass(null, bytes, 0, bytes.length);
    }
  }

  private NativeShapes() throws Exception {
    lastingArena = arena.getMethod("ofConfined").invoke(null);
    try (InputStream in =
        Objects.requireNonNull(NativeShapes.class.getResourceAsStream("Child.class"))) {
      classFile = in.readAllBytes();
    }
  }

  private void inflate() {
    for (int i = 0; i < 16; i++) {
      kept.add(new Inflater());
    }
  }

  /** One in four is forgotten. */
  private void deflate() {
    for (int i = 0; i < 4; i++) {
      Deflater deflater = new Deflater();
      if (i == 0) {
        kept.add(deflater);
      } else {
        deflater.end();
      }
    }
  }

  private void fillArena() throws Exception {
    allocate.invoke(lastingArena, BLOCK);
  }

  private void connect() {
    connections.put(connections.size(), ByteBuffer.allocateDirect(BLOCK));
  }

  private void generate() {
    for (int i = 0; i < 16; i++) {
      kept.add(new Loader().generate(classFile));
    }
  }

  private void compress() {
    ZstdCompressCtx context = new ZstdCompressCtx();
    sink = context.compress(new byte[20_000]);
    kept.add(context);
  }

  private void fillPool() {
    for (int i = 0; i < POOL_BLOCKS / 10; i++) {
      kept.add(ByteBuffer.allocateDirect(BLOCK));
    }
  }

  private void churn() throws Exception {
    try (AutoCloseable request = (AutoCloseable) arena.getMethod("ofConfined").invoke(null);
        ZstdCompressCtx context = new ZstdCompressCtx()) {
      for (int i = 0; i < 8; i++) {
        allocate.invoke(request, BLOCK);
      }
      sink = context.compress(new byte[20_000]);
    }
    new Deflater().end();
  }

  private void dropBuffer() {
    sink = ByteBuffer.allocateDirect(BLOCK);
  }

  private void tick(int tick) throws Exception {
    inflate();
    deflate();
    fillArena();
    connect();
    generate();
    compress();
    churn();
    dropBuffer();
    if (tick < 10) {
      fillPool();
    }
    // The dropped buffers then pile up for longer than ever before, as a leak's would.
    if (tick == TICKS / 3) {
      System.gc();
    }
  }

  private void runSteadily() throws Exception {
    churn(); // It loads the libraries.
    RuntimeMXBean runtime = ManagementFactory.getRuntimeMXBean();
    long start = System.nanoTime();
    long mostLate = 0;
    for (int tick = 0; tick < TICKS; tick++) {
      tick(tick);
      long early =
          (tick + 1) * TICK_MILLIS - TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
      mostLate = Math.max(mostLate, -early);
      Thread.sleep(Math.max(0, early));
    }
    long uptime = runtime.getUptime();
    System.out.println(mostLate < MILLIS / 6 && uptime < 2 * MILLIS ? uptime : 0);
  }

  public static void main(String[] args) throws Exception {
    NativeShapes shapes = new NativeShapes();
    if (args.length == 0) {
      shapes.runSteadily();
      return;
    }
    while (true) {
      if (args[0].equals("connect")) {
        shapes.connect();
      } else {
        shapes.generate();
      }
      Thread.sleep(2);
    }
  }
}
