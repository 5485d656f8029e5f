// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.api;

import java.io.IOException;
import org.heapsampler.pprof.PprofException;

/** The input is not a profile that can be read. The message says why, in one line. */
public final class ProfileFormatException extends IOException {
  private static final long serialVersionUID = 1;

  ProfileFormatException(PprofException cause) {
    super(cause.getMessage(), cause);
  }
}
