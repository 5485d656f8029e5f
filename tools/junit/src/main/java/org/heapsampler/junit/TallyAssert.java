// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.junit;

import org.assertj.core.api.AbstractAssert;
import org.heapsampler.analysis.Units;

/** Assertions on a {@link Tally}. A failure lists the lines behind it, largest first. */
public class TallyAssert extends AbstractAssert<TallyAssert, Tally> {
  /** Prefer AssertJ's {@code assertThat(tally)}. */
  public TallyAssert(Tally actual) {
    super(actual, TallyAssert.class);
  }

  /** Verifies that there is no object at all. */
  public TallyAssert isEmpty() {
    return check(actual.objects() == 0, "nothing", actual);
  }

  /** Verifies that the objects take at most so many bytes, headers and padding included. */
  public TallyAssert hasAtMostBytes(long limit) {
    return check(actual.bytes() <= limit, "at most " + Units.count(limit) + " bytes", actual);
  }

  /** Verifies that there are at most so many objects. */
  public TallyAssert hasAtMostObjects(long limit) {
    return check(actual.objects() <= limit, "at most " + Units.count(limit) + " objects", actual);
  }

  /** Verifies that no object is an instance of this type or of a subtype. */
  public TallyAssert hasNoInstancesOf(Class<?> type) {
    Tally instances = actual.instancesOf(type);
    return check(instances.objects() == 0, "no " + type.getTypeName(), instances);
  }

  private TallyAssert check(boolean holds, String expected, Tally guilty) {
    if (!holds) {
      Tally.Kind kind = actual.kind();
      failWithMessage(
          "Expected the block to %s %s, but it %s %s", kind.verb, expected, kind.pastTense, guilty);
    }
    return this;
  }
}
