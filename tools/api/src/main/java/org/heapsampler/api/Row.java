// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.api;

import java.util.AbstractList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * The samples that share a stack and labels; pprof calls this a sample.
 *
 * <p>A row without an {@linkplain #ageMillis age} holds history: the allocated, survived and peak
 * values. A row with one holds objects that are not yet collected.
 */
public final class Row {
  /** Stands for a numeric label that the row lacks. */
  static final long ABSENT = -1;

  record Labels(
      @Nullable String className,
      long objectBytes,
      long rate,
      long ageMillis,
      @Nullable String thread,
      long threadId,
      @Nullable String path,
      @Nullable String pathObjects) {}

  private final List<Frame> frames;
  private final int[] stack;
  private final long[] values;
  private final Labels labels;

  Row(List<Frame> frames, int[] stack, long[] values, Labels labels) {
    this.frames = frames;
    this.stack = stack;
    this.values = values;
    this.labels = labels;
  }

  /** Returns the estimate for this type; 0 if the profile lacks the type. */
  public long value(SampleType type) {
    return values[type.index()];
  }

  /** Returns the stack, innermost frame first. */
  public List<Frame> stack() {
    return new AbstractList<>() {
      @Override
      public Frame get(int level) {
        return frames.get(stack[level]);
      }

      @Override
      public int size() {
        return stack.length;
      }
    };
  }

  /** Returns the number of frames in the stack, which is at least 1. */
  public int depth() {
    return stack.length;
  }

  /** Returns where a frame of the stack stands in {@link Profile#frames}; level 0 is innermost. */
  public int frameIndex(int level) {
    return stack[level];
  }

  /** Returns the objects' class, such as {@code byte[]}. Go's profiles have none. */
  public Optional<String> className() {
    return Optional.ofNullable(labels.className);
  }

  /** Returns the size of one object, or the mean where near sizes share the row; 0 if unknown. */
  public long objectBytes() {
    return labels.objectBytes;
  }

  /** Returns the mean bytes between the samples behind this row; 0 if every allocation counted. */
  public long rate() {
    return labels.rate;
  }

  /** Returns how many objects one sample of this row stands for; 1 if the count is exact. */
  public double weight() {
    return weightAt(rate());
  }

  /** Returns the {@link #weight} that this row's samples would have at another rate. */
  public double weightAt(long rate) {
    return rate == 0 ? 1 : -1 / Math.expm1(-(double) Math.max(objectBytes(), 1) / rate);
  }

  /** Returns the objects' age, if they are not yet collected. */
  public OptionalLong ageMillis() {
    return labels.ageMillis == ABSENT ? OptionalLong.empty() : OptionalLong.of(labels.ageMillis);
  }

  /** Returns the allocating thread's name, if recorded with {@code threads=true}. */
  public Optional<String> thread() {
    return Optional.ofNullable(labels.thread);
  }

  /** Returns the allocating thread's id, if recorded with {@code threads=true}. */
  public OptionalLong threadId() {
    return labels.threadId == ABSENT ? OptionalLong.empty() : OptionalLong.of(labels.threadId);
  }

  /** Returns the path from a root, its elements joined by {@code " -> "}, if one was asked for. */
  public Optional<String> path() {
    return Optional.ofNullable(labels.path);
  }

  /** Returns how many objects the search met at each element of the path, joined by spaces. */
  public Optional<String> pathObjects() {
    return Optional.ofNullable(labels.pathObjects);
  }
}
