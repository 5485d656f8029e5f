// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.it;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.heapsampler.api.Frame;
import org.heapsampler.api.Profile;
import org.heapsampler.api.Row;
import org.heapsampler.api.SampleType;

final class Rows {
  private Rows() {}

  /** Sums what a method of {@link Application} allocated itself. */
  static long at(Profile profile, String method, SampleType type) {
    String name = Application.class.getName() + "." + method;
    return profile.filter(row -> row.stack().get(0).method().equals(name)).total(type);
  }

  /** Sums by stack, and tells stacks apart as Alloy does: by their addresses. */
  static Map<List<Long>, Long> byAddresses(Profile profile, SampleType type) {
    Map<List<Long>, Long> sums = new HashMap<>();
    for (Row row : profile.rows()) {
      sums.merge(row.stack().stream().map(Frame::address).toList(), row.value(type), Long::sum);
    }
    return sums;
  }
}
