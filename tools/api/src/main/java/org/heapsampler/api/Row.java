// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.api;

import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.heapsampler.pprof.Sample;
import org.heapsampler.profile.Label;
import org.heapsampler.profile.Schema;
import org.heapsampler.profile.ValueType;

/**
 * The samples that share a stack and labels; pprof calls this a sample.
 *
 * <p>A row without an {@linkplain #ageMillis age} holds history: the allocated, survived and peak
 * values. A row with one holds objects that are not yet collected.
 *
 * <p>In a native profile, an object is one block of memory, and it is live until it is freed. Rows
 * have a {@link #source} in place of a class.
 *
 * <p>In a census, a row counts the objects of one class under one path. It is exact, live and
 * without an age, and its stack is the path with the class innermost.
 *
 * <p>{@link #valueOf} and {@link #labels} reach all that the row has. The other methods read the
 * types and labels of a heap profile, a native profile or a census.
 */
public final class Row {
  private final RowContext context;
  private final Sample sample;

  Row(RowContext context, Sample sample) {
    this.context = context;
    this.sample = sample;
  }

  /** Returns the estimate for this type; 0 if the profile lacks the type. */
  public long value(SampleType type) {
    return valueAt(context.columnOf(type));
  }

  /**
   * Returns the value of the type with this name, such as {@code cpu}; 0 if the profile lacks it.
   */
  public long valueOf(String type) {
    return valueAt(context.schema.indexOf(type));
  }

  /** Returns all labels, in the order of the file. */
  public List<Label> labels() {
    return sample.labels();
  }

  /** Returns the labels that have this key, in the order of the file. */
  public List<Label> labels(String key) {
    return labels().stream().filter(label -> label.key().equals(key)).toList();
  }

  /** Returns the stack, innermost frame first. */
  public List<Frame> stack() {
    return new AbstractList<>() {
      @Override
      public Frame get(int level) {
        return context.frames.get(frameIndex(level));
      }

      @Override
      public int size() {
        return depth();
      }
    };
  }

  /** Returns the number of frames in the stack, which is at least 1. */
  public int depth() {
    return sample.depth();
  }

  /** Returns where a frame of the stack stands in {@link Profile#frames}; level 0 is innermost. */
  public int frameIndex(int level) {
    return sample.frameIndex(level);
  }

  /** Returns the objects' class, such as {@code byte[]}. Go's profiles have none. */
  public Optional<String> className() {
    return text("class");
  }

  /**
   * Returns what allocated the memory of a native profile's row: {@code Unsafe}, {@code metaspace},
   * or the library that called {@code malloc}, such as {@code libz.so.1}.
   */
  public Optional<String> source() {
    return text("source");
  }

  /** Returns the size of one object, or the mean where near sizes share the row; 0 if unknown. */
  public long objectBytes() {
    int label = sample.indexOfLabel("bytes");
    return label < 0 ? meanObjectBytes() : amountAt(label);
  }

  /** Returns the mean bytes between the samples behind this row; 0 if every allocation counted. */
  public long rate() {
    int label = sample.indexOfLabel("rate");
    return label < 0 ? context.rate : amountAt(label);
  }

  /** Returns how many objects one sample of this row stands for; 1 if the count is exact. */
  public double weight() {
    return weightAt(rate());
  }

  /** Returns the {@link #weight} that this row's samples would have at another rate. */
  public double weightAt(long rate) {
    return rate == 0 ? 1 : -1 / Math.expm1(-(double) Math.max(objectBytes(), 1) / rate);
  }

  /** Returns whether the row holds objects that are not yet collected, rather than history. */
  public boolean isLive() {
    return context.isCensus || sample.indexOfLabel("age") >= 0;
  }

  /** Returns the objects' age, if they are not yet collected. */
  public OptionalLong ageMillis() {
    return amount("age");
  }

  /** Returns the allocating thread's name, if recorded with {@code threads=true}. */
  public Optional<String> thread() {
    return text("thread");
  }

  /** Returns the allocating thread's id, if recorded with {@code threads=true}. */
  public OptionalLong threadId() {
    return amount("thread_id");
  }

  /** Returns the path from a root, its elements joined by {@code " -> "}, if one was asked for. */
  public Optional<String> path() {
    return text("path");
  }

  /** Returns how many objects the search met at each element of the path, joined by spaces. */
  public Optional<String> pathObjects() {
    return text("path_objects");
  }

  /** Returns how many threads share the root of a census's row, if there are several. */
  public OptionalLong rootThreads() {
    return amount("root_threads");
  }

  /** Returns the values for a profile with this schema, which need not be the row's own. */
  long[] valuesFor(Schema schema) {
    List<ValueType> types = schema.types();
    boolean isOwn = types.equals(context.schema.types());
    long[] values = new long[types.size()];
    for (int column = 0; column < values.length; column++) {
      values[column] = isOwn ? sample.value(column) : valueOf(types.get(column).name());
    }
    return values;
  }

  /**
   * Returns the labels that the row needs in another profile. A row of sampled allocations without
   * {@code bytes} or {@code rate} takes them from its profile, and would otherwise change weight.
   */
  List<Label> portableLabels() {
    List<Label> labels = new ArrayList<>(labels());
    if (context.columnOf(SampleType.ALLOC_SPACE) >= 0) {
      if (sample.indexOfLabel("bytes") < 0) {
        labels.add(new Label.Numeric("bytes", objectBytes(), "bytes"));
      }
      if (sample.indexOfLabel("rate") < 0) {
        labels.add(new Label.Numeric("rate", rate(), "bytes"));
      }
    }
    return labels;
  }

  /** Stands in for the {@code bytes} label, which a profile made for a scraper may lack. */
  private long meanObjectBytes() {
    long objects = value(SampleType.ALLOC_OBJECTS) + value(SampleType.INUSE_OBJECTS);
    long bytes = value(SampleType.ALLOC_SPACE) + value(SampleType.INUSE_SPACE);
    return objects == 0 ? 0 : Math.max(0, bytes / objects);
  }

  private long valueAt(int column) {
    return column < 0 ? 0 : sample.value(column);
  }

  private Optional<String> text(String key) {
    int label = sample.indexOfLabel(key);
    return label < 0 ? Optional.empty() : Optional.of(sample.text(label));
  }

  private OptionalLong amount(String key) {
    int label = sample.indexOfLabel(key);
    return label < 0 ? OptionalLong.empty() : OptionalLong.of(amountAt(label));
  }

  /** Only a damaged file has a negative size, age or id. */
  private long amountAt(int label) {
    return Math.max(0, sample.number(label));
  }
}
