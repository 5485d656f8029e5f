// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package heapsampler.jvmti;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A {@code jvmtiStackTraces} in native memory, zeroed at first. */
public final class Result implements AutoCloseable {
  public static final Result NULL = new Result(0);

  static {
    System.loadLibrary("HeapSamplerFunctions");
  }

  private final long address;

  public Result() {
    this(allocate());
  }

  private Result(long address) {
    this.address = address;
  }

  long address() {
    return address;
  }

  public int count() {
    return count(address);
  }

  public boolean isZeroed() {
    return count() == 0 && tracesAddress(address) == 0;
  }

  /** Copies what the native memory holds now. */
  public Traces read() {
    Map<Long, List<CallFrame>> stacks = new HashMap<>();
    return new Traces(
        IntStream.range(0, count()).mapToObj(i -> trace(address, i, stack(i, stacks))).toList());
  }

  private List<CallFrame> stack(int index, Map<Long, List<CallFrame>> stacks) {
    int depth = frameCount(address, index);
    long frames = framesAddress(address, index);
    List<CallFrame> stack = stacks.get(frames);
    if (stack == null || stack.size() != depth) {
      stack = IntStream.range(0, depth).mapToObj(i -> frame(frames, i)).toList();
      stacks.put(frames, stack);
    }
    return stack;
  }

  /** Frees the struct, but not the traces that it points to. */
  @Override
  public void close() {
    free(address);
  }

  private static native long allocate();

  private static native void free(long result);

  private static native int count(long result);

  private static native long tracesAddress(long result);

  private static native long framesAddress(long result, int index);

  private static native int frameCount(long result, int index);

  private static native CallFrame frame(long frames, int index);

  private static native Trace trace(long result, int index, List<CallFrame> frames);
}
