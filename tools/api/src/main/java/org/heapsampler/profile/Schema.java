// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.profile;

import java.util.List;

/**
 * What a profile counts.
 *
 * @param types the sample types, in the order in which each row has its values
 * @param defaultType the name of the type that a viewer shows first; empty if not stated
 * @param periodType what passes between two samples, such as {@code space} in {@code bytes}; its
 *     name and unit are empty if not stated
 */
public record Schema(List<ValueType> types, String defaultType, ValueType periodType) {
  /** Makes a schema with an unmodifiable copy of the list. */
  public Schema {
    types = List.copyOf(types);
  }

  /** Returns the names of the types, in order. */
  public List<String> names() {
    return types.stream().map(ValueType::name).toList();
  }

  /** Returns the place in {@link #types} of the last type with this name, or -1 if none has it. */
  public int indexOf(String name) {
    int index = types.size() - 1;
    while (index >= 0 && !types.get(index).name().equals(name)) {
      index--;
    }
    return index;
  }
}
