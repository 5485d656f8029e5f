// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.analysis;

/** The profiles lack what a question needs. The message says how to record it. */
public final class MissingDataException extends RuntimeException {
  private static final long serialVersionUID = 1;

  MissingDataException(String message) {
    super(message);
  }
}
