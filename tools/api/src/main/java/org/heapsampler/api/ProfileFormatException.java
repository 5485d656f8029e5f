// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.api;

import java.io.IOException;

/** The input is not a heap profile that can be read. The message says why, in one line. */
public final class ProfileFormatException extends IOException {
  private static final long serialVersionUID = 1;

  ProfileFormatException(String message) {
    super(message);
  }

  static ProfileFormatException damaged(String detail) {
    return new ProfileFormatException("not a pprof profile, or a damaged one (" + detail + ")");
  }

  static ProfileFormatException tooLarge(String limit) {
    return new ProfileFormatException("too large for a heap profile: the limit is " + limit);
  }

  static ProfileFormatException cutShort() {
    return new ProfileFormatException("cut short: the data ends in the middle; copy it again");
  }
}
