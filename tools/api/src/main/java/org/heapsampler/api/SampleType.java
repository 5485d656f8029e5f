// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.api;

import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.heapsampler.profile.Schema;
import org.heapsampler.profile.ValueType;

/**
 * What a heap profile, a native profile or a census counts. Every value is already scaled to stand
 * for the whole program. No profile has them all: {@link Profile#types} lists those that it has,
 * and {@link Profile#schema} also any others.
 */
public enum SampleType {
  /** The number of objects allocated. */
  ALLOC_OBJECTS,
  /** The bytes allocated. */
  ALLOC_SPACE,
  /** The number of objects behind {@link #INUSE_SPACE}. */
  INUSE_OBJECTS,
  /**
   * The bytes that are not yet collected and have survived a collection. In a census, the bytes
   * that are reachable. In a native profile, the bytes that are not yet freed.
   */
  INUSE_SPACE,
  /** The part of {@link #INUSE_SPACE} that the last whole-heap collection found alive. */
  REACHABLE_SPACE,
  /** The bytes that are not yet collected and have met no collection. */
  RECENT_SPACE,
  /** The bytes that ever survived a collection, alive or not. */
  SURVIVED_SPACE,
  /** {@link #REACHABLE_SPACE} after the whole-heap collection that left its total highest. */
  PEAK_SPACE,
  /** The bytes outside the heap that direct buffers own. Only a census has this type. */
  NATIVE_SPACE;

  private final String id = name().toLowerCase(Locale.ROOT);

  /** Returns the name in a pprof file, such as {@code inuse_space}. */
  public String id() {
    return id;
  }

  /** Returns whether values are bytes rather than numbers of objects. */
  public boolean countsBytes() {
    return this != ALLOC_OBJECTS && this != INUSE_OBJECTS;
  }

  /** Returns the types of a heap profile that the JVM wrote, in the order of the file. */
  public static List<SampleType> ofHeapProfile() {
    return List.copyOf(EnumSet.range(ALLOC_OBJECTS, PEAK_SPACE));
  }

  /** Returns the schema of a heap profile that has these types. */
  static Schema schemaOf(List<SampleType> types, String defaultType) {
    return new Schema(
        types.stream()
            .map(type -> new ValueType(type.id, type.countsBytes() ? "bytes" : "count"))
            .toList(),
        defaultType,
        new ValueType("space", "bytes"));
  }

  /** Returns, at the {@link #index} of each type, its place in the schema or -1. */
  static int[] columnsIn(Schema schema) {
    return Arrays.stream(values()).mapToInt(type -> schema.indexOf(type.id)).toArray();
  }

  /** Returns this type's place in an array that has an entry for each type. */
  @SuppressWarnings("EnumOrdinal") // The index never leaves this process.
  int index() {
    return ordinal();
  }

  /** Returns the type that has this {@link #id}. */
  public static Optional<SampleType> withId(String id) {
    for (SampleType type : values()) {
      if (type.id.equals(id)) {
        return Optional.of(type);
      }
    }
    return Optional.empty();
  }

  @Override
  public String toString() {
    return id;
  }
}
