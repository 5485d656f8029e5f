// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package heapsampler.jvmti;

import heapsampler.Check;
import java.util.List;
import java.util.function.Predicate;

/** A selection of traces, in the order that the JVM gave them. */
public record Traces(List<Trace> list) {
  public Traces where(Predicate<Trace> condition) {
    return new Traces(list.stream().filter(condition).toList());
  }

  public Traces of(Class<?> type) {
    String signature = type.descriptorString();
    return where(trace -> trace.classSignature().equals(signature));
  }

  public int count() {
    return list.size();
  }

  /** The estimated number of objects. */
  public double weight() {
    return list.stream().mapToDouble(Trace::weight).sum();
  }

  public Trace only() {
    Check.equal(1, count(), "traces");
    return list.getFirst();
  }
}
