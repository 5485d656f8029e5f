// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.cli.programs;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.Timer;
import java.util.TimerTask;
import java.util.TreeMap;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.heapsampler.api.DumpOptions;
import org.heapsampler.api.HeapSampler;
import org.heapsampler.api.Recording;
import org.heapsampler.api.RecordingOptions;

/**
 * Leaks and their look-alikes, side by side in one JVM. Usage: FOLDER. Samples every allocation,
 * and dumps eight times at even steps, the last time with paths. The thread is named for the tick
 * in the middle of its current step, so that each row says when it was born however the JVM was
 * scheduled.
 */
@SuppressWarnings("UnusedVariable") // The fields exist to keep objects alive.
public final class Shapes {
  public static final int TICKS = 2000;
  public static final int DUMPS = 8;
  private static final int TICKS_IN_STEP = 25;

  static volatile Object sink;

  /** Does a little work, {@link #TICKS} times. */
  interface Shape {
    void tick(int tick) throws Exception;
  }

  private Shapes() {}

  static final class Listeners implements Shape {
    private final List<Runnable> listeners = new ArrayList<>();

    @Override
    public void tick(int tick) {
      long[] state = new long[200];
      listeners.add(() -> state[0]++);
    }
  }

  static final class ThreadLocalList implements Shape {
    private static final ThreadLocal<List<byte[]>> CONTEXT =
        ThreadLocal.withInitial(ArrayList::new);

    @Override
    public void tick(int tick) {
      CONTEXT.get().add(new byte[1500]);
    }
  }

  /** What a redeployed application keeps in a static field. */
  public static final class Plugin {
    static final byte[] TABLE = new byte[20_000];

    public Plugin() {}
  }

  static final class Redeployer implements Shape {
    private static final List<Object> DRIVERS = new ArrayList<>();
    private final byte[] code;

    Redeployer() throws IOException {
      try (InputStream in = Shapes.class.getResourceAsStream("Shapes$Plugin.class")) {
        code = in.readAllBytes();
      }
    }

    @Override
    public void tick(int tick) throws ReflectiveOperationException {
      if (tick % 20 == 0) {
        DRIVERS.add(new OneClassLoader().define(code).getConstructor().newInstance());
      }
    }
  }

  /** The consumer runs at half the producer's pace, so the oldest entries do go. */
  static final class SlowConsumer implements Shape {
    private final Queue<byte[]> backlog = new LinkedBlockingQueue<>();

    @Override
    public void tick(int tick) {
      backlog.add(new byte[3000]);
      if (tick % 2 == 0) {
        sink = backlog.poll();
      }
    }
  }

  static final class GrowingLog implements Shape {
    private final StringBuilder log = new StringBuilder();
    private final String line = "x".repeat(2000);

    @Override
    public void tick(int tick) {
      log.append(line);
    }
  }

  static final class KeyWithoutEquals implements Shape {
    private final Map<Object, String> cache = new HashMap<>();

    @Override
    public void tick(int tick) {
      for (int i = 0; i < 20; i++) {
        cache.put(new Object(), "value");
      }
    }
  }

  static final class StartsLate implements Shape {
    private final List<byte[]> failures = new ArrayList<>();

    @Override
    public void tick(int tick) {
      if (tick > 0.55 * TICKS) {
        failures.add(new byte[2000]);
      }
    }
  }

  static final class BesideChurn implements Shape {
    private final List<Object> forgotten = new ArrayList<>();

    @Override
    public void tick(int tick) {
      for (int i = 0; i < 30; i++) {
        sink = new byte[1000];
        if (i == 0) {
          forgotten.add(sink);
        }
      }
    }
  }

  /** The same line also feeds a window that is larger than the leak. */
  static final class BesideWindow implements Shape {
    private final Deque<byte[]> recent = new ArrayDeque<>();
    private final List<byte[]> audit = new ArrayList<>();

    @Override
    public void tick(int tick) {
      for (int i = 0; i < 16; i++) {
        (i == 0 ? audit : recent).add(new byte[1000]);
      }
      while (recent.size() > 2500) {
        recent.removeFirst();
      }
    }
  }

  static final class UndoHistory implements Shape {
    private record Edit(Edit previous, Object text) {}

    private Edit latest;

    @Override
    public void tick(int tick) {
      latest = new Edit(latest, new char[600]);
    }
  }

  /** Each session has a list of its own, but it is the sessions that are never closed. */
  static final class OpenSessions implements Shape {
    private static final class Session {
      final List<byte[]> buffers = new ArrayList<>();
    }

    private final Map<Integer, Session> sessions = new ConcurrentHashMap<>();

    @Override
    public void tick(int tick) {
      Session session = new Session();
      session.buffers.add(new byte[1500]);
      sessions.put(tick, session);
    }
  }

  static final class CancelledTimers implements Shape {
    private final Timer timeouts = new Timer(true);

    private static final class Timeout extends TimerTask {
      final byte[] request;

      Timeout(byte[] request) {
        this.request = request;
      }

      @Override
      public void run() {}
    }

    CancelledTimers() {
      timeouts.schedule(new Timeout(null), 3_000_000);
    }

    @Override
    public void tick(int tick) {
      TimerTask timeout = new Timeout(new byte[1200]);
      timeouts.schedule(timeout, 3_600_000);
      timeout.cancel();
    }
  }

  static final class MetricPerUser implements Shape {
    private final Map<String, long[]> histograms = new TreeMap<>();

    @Override
    public void tick(int tick) {
      histograms.computeIfAbsent("user" + tick, user -> new long[128])[0]++;
    }
  }

  static final class StartUpData implements Shape {
    private final List<byte[]> tables = new ArrayList<>();

    @Override
    public void tick(int tick) {
      if (tick < TICKS / 25) {
        tables.add(new byte[50_000]);
      }
    }
  }

  static final class FullLru implements Shape {
    private final Random random = new Random(1);
    private final Map<Integer, byte[]> cache =
        new LinkedHashMap<>(16, 0.75f, true) {
          @Override
          protected boolean removeEldestEntry(Map.Entry<Integer, byte[]> eldest) {
            return size() > 1000;
          }
        };

    @Override
    public void tick(int tick) {
      for (int i = 0; i < 10; i++) {
        int skewedKey = (int) Math.exp(random.nextDouble() * 12);
        cache.computeIfAbsent(skewedKey, key -> new byte[2000]);
      }
    }
  }

  static final class SlidingWindow implements Shape {
    private final Deque<byte[]> window = new ArrayDeque<>();

    @Override
    public void tick(int tick) {
      window.addLast(new byte[4000]);
      if (window.size() > 0.35 * TICKS) {
        window.removeFirst();
      }
    }
  }

  /** Grows to the most that were ever needed at once. */
  static final class Pool implements Shape {
    private final Random random = new Random(2);
    private final Deque<ByteBuffer> free = new ArrayDeque<>();

    @Override
    public void tick(int tick) {
      int needed = 40 + (int) (5 * random.nextGaussian());
      while (free.size() < needed) {
        free.push(ByteBuffer.allocate(32_000));
      }
    }
  }

  /** Each object lives through two dumps' collections, which tenure it, and then dies. */
  static final class DeadInOldGeneration implements Shape {
    private final byte[][] ring = new byte[2 * TICKS / DUMPS][];

    @Override
    public void tick(int tick) {
      ring[tick % ring.length] = new byte[10_000];
    }
  }

  static final class LazyTable implements Shape {
    private final List<byte[]> table = new ArrayList<>();

    @Override
    public void tick(int tick) {
      while (tick > 0.8 * TICKS && table.size() < 2000) {
        table.add(new byte[1000]);
      }
    }
  }

  static final class RandomEviction implements Shape {
    private final Random random = new Random(3);
    private final byte[][] slots = new byte[800][];

    @Override
    public void tick(int tick) {
      for (int i = 0; i < 3; i++) {
        slots[random.nextInt(slots.length)] = new byte[3000];
      }
    }
  }

  static final class BurstyQueue implements Shape {
    private final Random random = new Random(4);
    private final Queue<byte[]> queue = new ArrayDeque<>();

    @Override
    public void tick(int tick) {
      queue.add(new byte[8000]);
      if (random.nextInt(100) == 0) {
        queue.clear();
      }
    }
  }

  static final class WeakKeys implements Shape {
    private final Map<Object, byte[]> attributes = new WeakHashMap<>();

    @Override
    public void tick(int tick) {
      attributes.put(new Object(), new byte[2000]);
    }
  }

  static final class RebuiltSnapshot implements Shape {
    private ByteArrayOutputStream snapshot;

    @Override
    public void tick(int tick) {
      if (tick % 300 == 0) {
        snapshot = new ByteArrayOutputStream();
        while (snapshot.size() < 1_500_000) {
          snapshot.writeBytes(new byte[1000]);
        }
      }
    }
  }

  static final class Churn implements Shape {
    @Override
    public void tick(int tick) {
      sink = new byte[50_000];
    }
  }

  static final class FilledCache implements Shape {
    private final Map<Integer, byte[]> cache = new HashMap<>();

    @Override
    public void tick(int tick) {
      cache.computeIfAbsent(tick % (TICKS / 2), key -> new byte[2000]);
    }
  }

  static final class BufferAtItsSize implements Shape {
    private final ByteArrayOutputStream buffer = new ByteArrayOutputStream();

    @Override
    public void tick(int tick) {
      if (tick % (TICKS / 4) == 0) {
        buffer.reset();
      }
      buffer.writeBytes(new byte[4000]);
    }
  }

  /** The shapes that must not be accused. */
  public static final List<Class<?>> INNOCENT =
      List.of(
          StartUpData.class,
          FullLru.class,
          SlidingWindow.class,
          Pool.class,
          DeadInOldGeneration.class,
          LazyTable.class,
          RandomEviction.class,
          BurstyQueue.class,
          WeakKeys.class,
          RebuiltSnapshot.class,
          Churn.class,
          FilledCache.class,
          BufferAtItsSize.class);

  /**
   * A shape that must be found.
   *
   * @param allocator the class in which the leaked objects are made
   * @param field the end of the name of the field that a person would fix
   */
  public record Leak(Class<?> shape, Class<?> allocator, String field) {
    Leak(Class<?> shape, String field) {
      this(shape, shape, shape.getSimpleName() + "." + field);
    }
  }

  public static final List<Leak> LEAKS =
      List.of(
          new Leak(Listeners.class, "listeners"),
          new Leak(ThreadLocalList.class, "CONTEXT"),
          new Leak(Redeployer.class, Plugin.class, "Redeployer.DRIVERS"),
          new Leak(SlowConsumer.class, "backlog"),
          new Leak(GrowingLog.class, "log"),
          new Leak(KeyWithoutEquals.class, "cache"),
          new Leak(StartsLate.class, "failures"),
          new Leak(BesideChurn.class, "forgotten"),
          new Leak(BesideWindow.class, "audit"),
          new Leak(UndoHistory.class, "latest"),
          new Leak(OpenSessions.class, "sessions"),
          new Leak(CancelledTimers.class, "timeouts"),
          new Leak(MetricPerUser.class, "histograms"));

  /** As a framework holds its services, so that each path leads through two collections. */
  private static final List<Shape> SERVICES = new ArrayList<>();

  public static void main(String[] args) throws Exception {
    for (Class<?> type :
        Stream.concat(LEAKS.stream().map(Leak::shape), INNOCENT.stream()).toList()) {
      SERVICES.add((Shape) type.getDeclaredConstructor().newInstance());
    }
    Thread thread = Thread.currentThread();
    thread.setName("0");
    Recording recording =
        HeapSampler.inThisJvm()
            .start(RecordingOptions.defaults().rate(0).threads(true).onlyThread(thread.getId()));
    DumpOptions patient = DumpOptions.defaults().pathsLimit(Duration.ofHours(1));
    for (int tick = 1; tick <= TICKS; tick++) {
      if (tick % TICKS_IN_STEP == 1) {
        thread.setName(Integer.toString(tick + TICKS_IN_STEP / 2));
      }
      for (Shape shape : SERVICES) {
        shape.tick(tick);
      }
      if (tick % (TICKS / DUMPS) == 0) {
        sink = null;
        Files.write(
            Path.of(args[0], tick / (TICKS / DUMPS) + ".pb.gz"),
            recording.dump(patient.paths(tick == TICKS)));
      }
    }
  }
}
