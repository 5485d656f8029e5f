// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.junit;

import java.util.Optional;
import java.util.function.Predicate;
import org.assertj.core.api.AssertProvider;
import org.heapsampler.api.Profile;
import org.heapsampler.api.Row;
import org.heapsampler.api.SampleType;

/**
 * The objects that a block allocated, or left alive. Pass it to AssertJ's {@code assertThat}. If
 * the count could not be exact, every assertion on it fails and says why.
 */
public final class Tally implements AssertProvider<TallyAssert> {
  enum Kind {
    ALLOCATED("allocate", "allocated", SampleType.ALLOC_OBJECTS, SampleType.ALLOC_SPACE),
    LEFT_ALIVE("leave alive", "left alive", SampleType.INUSE_OBJECTS, SampleType.INUSE_SPACE);

    final String verb;
    final String pastTense;
    final SampleType objects;
    final SampleType bytes;

    Kind(String verb, String pastTense, SampleType objects, SampleType bytes) {
      this.verb = verb;
      this.pastTense = pastTense;
      this.objects = objects;
      this.bytes = bytes;
    }
  }

  private final Kind kind;
  private final Profile profile;
  private final Optional<String> doubt;

  Tally(Kind kind, Profile profile) {
    this(kind, profile.filter(row -> row.value(kind.objects) > 0), Exactness.doubt(kind, profile));
  }

  private Tally(Kind kind, Profile profile, Optional<String> doubt) {
    this.kind = kind;
    this.profile = profile;
    this.doubt = doubt;
  }

  /**
   * Returns the number of objects.
   *
   * @throws AssertionError if it is not exact
   */
  public long objects() {
    return profile().total(kind.objects);
  }

  /**
   * Returns the objects' total size, with headers and padding.
   *
   * @throws AssertionError if it is not exact
   */
  public long bytes() {
    return profile().total(kind.bytes);
  }

  /**
   * Returns the part that is instances of a type or of its subtypes.
   *
   * @throws AssertionError if the class of some object cannot be found by its name
   */
  public Tally instancesOf(Class<?> type) {
    TypeTest test = new TypeTest(type);
    return filter(row -> row.className().filter(test).isPresent());
  }

  /**
   * Returns the objects by stack and class, for checks of your own.
   *
   * @throws AssertionError if the counts are not exact
   */
  public Profile profile() {
    if (doubt.isPresent()) {
      throw new AssertionError(
          "What the block " + kind.pastTense + " cannot be counted exactly: " + doubt.get());
    }
    return profile;
  }

  @Override
  public TallyAssert assertThat() {
    return new TallyAssert(this);
  }

  /** Returns the totals and the lines behind them, largest first. */
  @Override
  public String toString() {
    return doubt.map(why -> "not exact: " + why).orElseGet(() -> TallyText.of(kind, profile));
  }

  Kind kind() {
    return kind;
  }

  boolean isKnownToBeEmpty() {
    return doubt.isEmpty() && profile.rows().isEmpty();
  }

  private Tally filter(Predicate<Row> keep) {
    return new Tally(kind, doubt.isPresent() ? profile : profile.filter(keep), doubt);
  }
}
