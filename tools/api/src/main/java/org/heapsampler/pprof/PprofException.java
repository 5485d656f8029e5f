// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.pprof;

import java.io.IOException;

/** The input is not a pprof profile that can be read. The message says why, in one line. */
public final class PprofException extends IOException {
  private static final long serialVersionUID = 1;

  PprofException(String message) {
    super(message);
  }

  static PprofException damaged(String detail) {
    return new PprofException("not a pprof profile, or a damaged one (" + detail + ")");
  }

  static PprofException tooLarge(String limit) {
    return new PprofException("too large for a heap profile: the limit is " + limit);
  }

  static PprofException cutShort() {
    return new PprofException("cut short: the data ends in the middle; copy it again");
  }
}
