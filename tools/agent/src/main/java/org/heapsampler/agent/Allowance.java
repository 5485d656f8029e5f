// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.agent;

import java.time.Duration;

/** A credit of time that work spends and the clock refills: a token bucket. */
final class Allowance {
  private final long creditNanos;

  /** The moment at which all that was spent has been earned back. */
  private long repaidAt = System.nanoTime();

  Allowance(Duration credit) {
    this.creditNanos = credit.toNanos();
  }

  /** Returns how long it is until there is credit; zero if there is some now. */
  synchronized Duration delay() {
    return Duration.ofNanos(Math.max(0, repaidAt - System.nanoTime() - creditNanos));
  }

  synchronized void spend(Duration cost) {
    long now = System.nanoTime();
    repaidAt = now + Math.max(0, repaidAt - now) + cost.toNanos();
  }
}
