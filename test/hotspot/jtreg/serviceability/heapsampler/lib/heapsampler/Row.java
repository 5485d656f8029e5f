// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package heapsampler;

import java.util.List;
import java.util.Map;

/** A pprof sample. The stack is innermost first. */
public record Row(
    List<Frame> stack,
    Map<SampleType, Long> values,
    Map<String, String> labels,
    Map<String, Quantity> quantities) {

  /** The value of a numeric label. */
  public record Quantity(long number, String unit) {}

  public long value(SampleType type) {
    return values.get(type);
  }

  public String label(String key) {
    return Check.present(labels, key);
  }

  public long number(String key) {
    return Check.present(quantities, key).number();
  }

  /** Whether the row stands for objects not yet collected, and not for a site's history. */
  public boolean isLive() {
    return quantities.containsKey("age");
  }

  public List<String> names() {
    return stack.stream().map(Frame::name).toList();
  }
}
