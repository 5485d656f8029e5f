// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.pprof;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.heapsampler.profile.Label;

/** A stack with one value for each sample type, and any labels. */
public final class Sample {
  private final int[] stack;
  private final LabelKeys keys;

  /** The values, and then the number that {@link LabelKeys} needs for each label. */
  private final long[] numbers;

  Sample(int[] stack, LabelKeys keys, long[] numbers) {
    this.stack = stack;
    this.keys = keys;
    this.numbers = numbers;
  }

  /** Returns the number of frames, which is at least 1. */
  public int depth() {
    return stack.length;
  }

  /** Returns where a frame stands in {@link Message#frames}; level 0 is innermost. */
  public int frameIndex(int level) {
    return stack[level];
  }

  /** Returns the value of the type that has this place in the schema. */
  public long value(int column) {
    return numbers[column];
  }

  /** Returns all labels, in the order of the file. */
  public List<Label> labels() {
    List<Label> labels = new ArrayList<>(keys.size());
    for (int index = 0; index < keys.size(); index++) {
      labels.add(keys.label(index, numberOfLabel(index)));
    }
    return Collections.unmodifiableList(labels);
  }

  /** Returns the place in {@link #labels} of the last label with this key, or -1 if none has it. */
  public int indexOfLabel(String key) {
    return keys.lastIndexOf(key);
  }

  /** Returns the text of the label at this place. As in the file, a numeric label's is empty. */
  public String text(int index) {
    return keys.isText(index) ? keys.text(numberOfLabel(index)) : "";
  }

  /** Returns the number of the label at this place. As in the file, a text label's is 0. */
  public long number(int index) {
    return keys.isText(index) ? 0 : numberOfLabel(index);
  }

  private long numberOfLabel(int index) {
    return numbers[numbers.length - keys.size() + index];
  }
}
