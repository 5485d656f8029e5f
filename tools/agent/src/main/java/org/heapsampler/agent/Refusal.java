// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.agent;

import java.time.Duration;
import java.util.Map;

/** Ends a request with an HTTP error. The message is the body. */
final class Refusal extends RuntimeException {
  private final int status;
  private final Map<String, String> headers;

  Refusal(int status, String message) {
    this(status, message, Map.of());
  }

  Refusal(int status, String message, Map<String, String> headers) {
    super(message, null, false, false);
    this.status = status;
    this.headers = headers;
  }

  /** For a client that may succeed later. */
  static Refusal busy(String message) {
    return new Refusal(429, message, Map.of("Retry-After", "5"));
  }

  /** For a client that may succeed once this delay has passed. */
  static Refusal busy(String message, Duration delay) {
    long seconds = delay.toSeconds() + 1;
    return new Refusal(
        429, message + " Try again in " + seconds + " s.", Map.of("Retry-After", "" + seconds));
  }

  static Refusal noDisk(String cause) {
    return new Refusal(
        503,
        cause
            + " The agent keeps profiles in temporary files, to spare the application's heap."
            + " -Djava.io.tmpdir= chooses their folder.");
  }

  Response response() {
    return Response.text(status, String.valueOf(getMessage()), headers);
  }
}
