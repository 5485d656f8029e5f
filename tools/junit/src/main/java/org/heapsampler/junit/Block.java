// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.junit;

/** The code that is measured. What it throws reaches the test unchanged. */
@FunctionalInterface
public interface Block<E extends Throwable> {
  /** Runs the code once. */
  void run() throws E;
}
