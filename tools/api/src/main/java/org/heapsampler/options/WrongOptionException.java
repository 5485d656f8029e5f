// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.options;

/** An option that a user gave cannot be used. The message names the option. */
public final class WrongOptionException extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  /** Takes a whole sentence. */
  public WrongOptionException(String message) {
    super(message);
  }
}
