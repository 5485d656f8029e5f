// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package heapsampler.jvmti;

import heapsampler.Profile;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** A JVMTI environment with the sampler's functions. An error is a {@link JvmtiException}. */
public final class Environment implements AutoCloseable {
  /** A {@code max_storage} that keeps every collected sample of these tests. */
  public static final int KEEP_ALL = 200_000;

  static {
    System.loadLibrary("HeapSamplerFunctions");
  }

  private final long env;

  private Environment(long env) {
    this.env = env;
  }

  public static Environment withoutCapability() {
    return new Environment(create());
  }

  public static Environment capable() {
    Environment environment = withoutCapability();
    environment.addCapability();
    return environment;
  }

  /** The environment of the index-th {@code -agentlib:HeapSamplerPhases}. */
  public static Environment ofAgent(int index) {
    return new Environment(madeOnLoad(index));
  }

  public static Environment started(int rate) {
    Environment environment = capable();
    environment.start(rate, KEEP_ALL);
    return environment;
  }

  /** Starts, runs the work and stops, so that reading the samples adds none. */
  public static Environment of(int rate, Runnable work) {
    Environment environment = started(rate);
    try {
      work.run();
    } catch (RuntimeException | Error e) {
      environment.close();
      throw e;
    }
    environment.stop();
    return environment;
  }

  /** Every sample of the work, collected or not. */
  public static Traces sample(int rate, Runnable work) {
    try (Environment environment = of(rate, work)) {
      return environment.all();
    }
  }

  public void addCapability() {
    addCapability(env);
  }

  public void relinquishCapability() {
    relinquish(env, true);
  }

  public void relinquishOtherCapability() {
    relinquish(env, false);
  }

  public boolean hasCapability() {
    return hasCapability(env, false);
  }

  public boolean canAddCapability() {
    return hasCapability(env, true);
  }

  public void start(int rate, int maxStorage) {
    start(env, rate, maxStorage);
  }

  public void stop() {
    stop(env);
  }

  public void getLive(Result result) {
    getLive(env, result.address());
  }

  public void getGarbage(Result result) {
    getGarbage(env, result.address());
  }

  public void getFrequentGarbage(Result result) {
    getFrequentGarbage(env, result.address());
  }

  public void release(Result result) {
    release(env, result.address());
  }

  public Traces live() {
    return read(this::getLive);
  }

  public Traces garbage() {
    return read(this::getGarbage);
  }

  public Traces frequentGarbage() {
    return read(this::getFrequentGarbage);
  }

  /** Live samples, then garbage. One that is collected between the two calls comes once. */
  public Traces all() {
    Map<Long, Trace> byId = new LinkedHashMap<>();
    for (Traces traces : List.of(live(), garbage())) {
      traces.list().forEach(trace -> byId.putIfAbsent(trace.sampleId(), trace));
    }
    return new Traces(List.copyOf(byId.values()));
  }

  private Traces read(Consumer<Result> function) {
    try (Result result = new Result()) {
      function.accept(result);
      try {
        return result.read();
      } finally {
        release(result);
      }
    }
  }

  /** Fills five fields and allocates nothing. A null array passes a null pointer. */
  public void getStats(long[] fields) {
    getStats(env, fields);
  }

  public Stats stats() {
    long[] fields = new long[5];
    getStats(fields);
    return new Stats(fields[0], fields[1], fields[2], fields[3], fields[4]);
  }

  /** Calls {@code GetHeapProfile}, with a null pointer for each argument that is not passed. */
  public byte[] getProfile(boolean passSize, boolean passBytes) {
    return getProfile(env, passSize, passBytes);
  }

  public Profile profile() {
    return Profile.parse(getProfile(true, true));
  }

  /** The error of each function when a thread that is not attached calls it. */
  public int[] callUnattached() {
    return callUnattached(env);
  }

  @Override
  public void close() {
    dispose(env);
  }

  private static native long create();

  private static native long madeOnLoad(int index);

  private static native void dispose(long env);

  private static native void addCapability(long env);

  private static native void relinquish(long env, boolean sampling);

  private static native boolean hasCapability(long env, boolean potential);

  private static native void start(long env, int rate, int maxStorage);

  private static native void stop(long env);

  private static native void getLive(long env, long result);

  private static native void getGarbage(long env, long result);

  private static native void getFrequentGarbage(long env, long result);

  private static native void release(long env, long result);

  private static native void getStats(long env, long[] fields);

  private static native byte[] getProfile(long env, boolean passSize, boolean passBytes);

  private static native int[] callUnattached(long env);
}
