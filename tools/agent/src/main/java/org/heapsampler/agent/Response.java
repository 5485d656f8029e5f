// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Map;

/** A whole answer. It is made before any of it is sent, so a slow client holds no lock. */
@SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
record Response(int status, String contentType, byte[] body, Map<String, String> headers) {

  static Response text(int status, String message, Map<String, String> headers) {
    return new Response(
        status, "text/plain; charset=utf-8", (message + "\n").getBytes(UTF_8), headers);
  }

  static Response json(String json) {
    return new Response(200, "application/json", (json + "\n").getBytes(UTF_8), Map.of());
  }

  static Response html(byte[] page) {
    return new Response(200, "text/html; charset=utf-8", page, Map.of());
  }

  static Response download(String fileName, byte[] content) {
    return new Response(
        200,
        "application/octet-stream",
        content,
        Map.of("Content-Disposition", "attachment; filename=\"" + fileName + "\""));
  }
}
