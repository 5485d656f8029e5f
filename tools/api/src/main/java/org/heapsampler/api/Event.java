// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.api;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The kind of a recording and of its profiles. Later releases may add more kinds. */
public enum Event {
  /** Samples of the objects that are allocated, each followed until it is collected. */
  HEAP,
  /** Samples of the memory that is allocated outside the heap, each followed until it is freed. */
  NATIVE,
  /** An exact count of the reachable objects, by what holds them. */
  CENSUS;

  /** The name of the option, the comment and the line of status that give the kind. */
  static final String KEY = "event";

  private final String id = name().toLowerCase(Locale.ROOT);

  /** Returns the value of the option {@code event}, such as {@code census}. */
  public String id() {
    return id;
  }

  /** Returns what the JVM's flag and jcmd call a recording of this kind if it is given no name. */
  public String defaultName() {
    return this == HEAP ? "default" : id;
  }

  /** Returns the kind that has this {@link #id}. */
  public static Optional<Event> withId(String id) {
    return Arrays.stream(values()).filter(event -> event.id.equals(id)).findFirst();
  }

  /** Returns whether a profile's comments name this kind. */
  boolean isStatedIn(List<String> comments) {
    return comments.contains(KEY + ": " + id);
  }

  @Override
  public String toString() {
    return id;
  }
}
